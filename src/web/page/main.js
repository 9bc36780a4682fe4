// The page's start, its top bar, and the keys that work anywhere.

import { button, byId, fill } from "./dom.js";
import "./input.js";
import "./lists.js";
import "./messages.js";
import "./selection.js";
import { act, edit, followChanges } from "./server.js";
import { on, select, state } from "./state.js";
import { takeUp } from "./tools.js";

/** @param {number} age */
function enterAge(age) {
  state.age = age;
  history.replaceState(null, "", `#age=${age}`);
  takeUp(null);
}

function showTopBar() {
  const { view } = state;
  if (!view) return;
  const isSaved = view.unsaved === null;
  document.title = `${isSaved ? "" : "• "}${view.file} · civmod map`;
  byId("file").textContent = view.file;
  byId("saved").textContent = isSaved ? "Saved" : view.exists ? "Unsaved changes" : "Not saved yet";
  const enabled = { undo: view.can_undo, redo: view.can_redo, keep: !view.stale, save: !isSaved };
  for (const [id, isEnabled] of Object.entries(enabled)) {
    byId(id).toggleAttribute("disabled", !isEnabled || state.stopped);
  }
  const ages = view.scene?.ages ?? [];
  fill(
    byId("ages"),
    ...ages.map(({ age, title }) =>
      button(title, () => enterAge(age), { ariaPressed: String(age === view.scene?.age) }),
    ),
  );
}

const undo = () => act({ do: "undo" });
const redo = () => act({ do: "redo" });
const save = () => act({ do: "save", overwrite: false });

byId("undo").onclick = undo;
byId("redo").onclick = redo;
byId("save").onclick = save;
byId("keep").onclick = () => edit({ kind: "keep_as_test" });

/** @param {KeyboardEvent} event */
function commandOf({ key, ctrlKey, metaKey, shiftKey }) {
  const isTyping = document.activeElement === byId("search");
  if (key === "Escape" && !byId("help").matches(":popover-open"))
    return state.tool ? () => takeUp(null) : () => select(null);
  if (!ctrlKey && !metaKey) return key === "/" && !isTyping ? () => byId("search").focus() : undefined;
  /** @type {Record<string, () => unknown>} */
  const commands = isTyping ? { s: save } : { s: save, y: redo, z: shiftKey ? redo : undo };
  return commands[key.toLowerCase()];
}

document.onkeydown = (event) => {
  const run = commandOf(event);
  if (!run) return;
  event.preventDefault();
  run();
};

on(["view"], showTopBar);
followChanges();
