// What the page has to tell: refusals, problems, a changed file or mod, and a stopped server.

import { button, byId, element, fill, prose } from "./dom.js";
import { act } from "./server.js";
import { on, state } from "./state.js";
import { differences, figure } from "./yields.js";

/** @import { Build, Scene, View } from "./protocol.js" */

const TOAST_MILLISECONDS = 7000;

/** @type {View | null} */
let earlier = null;
let toastTimer = 0;

/** @param {View} view */
function showToast(view) {
  const toast = byId("toast");
  const isNews = earlier && view.notice && view.notice.version !== earlier.notice?.version;
  const text = view.refusal ?? (isNews ? view.notice?.text : null);
  if (!text) {
    toast.hidden ||= view.revision !== earlier?.revision;
    return;
  }
  fill(toast, view.refusal && "✕ ", ...prose(text));
  Object.assign(toast, { className: view.refusal ? "refusal" : "", hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => Object.assign(toast, { hidden: true }), TOAST_MILLISECONDS);
}

/** @param {View} view */
function download({ unsaved, file }) {
  const href = URL.createObjectURL(new Blob([unsaved ?? ""], { type: "application/toml" }));
  element("a", { href, download: file }).click();
}

/**
 * @param {View | null} view
 * @returns {[string, ...HTMLElement[]] | null}
 */
function bannerOf(view) {
  if (state.stopped) {
    const stopped = "civmod has stopped, so this map no longer answers. Run `civmod map` again to go on.";
    if (!view?.unsaved) return [`${stopped} Everything was saved.`];
    return [`${stopped} Your latest changes are not in the file.`, button("Download them", () => download(view))];
  }
  if (view?.changed_outside) {
    return [
      `\`${view.file}\` was changed outside this page, and you have unsaved changes here.`,
      button("Use the file", () => act({ do: "reload" }), { title: "Undo brings your changes back" }),
      button("Overwrite it with mine", () => act({ do: "save", overwrite: true })),
    ];
  }
  return view?.stale && view.scene ? ["This is the last good map. Mend the errors below, and it will follow."] : null;
}

function showBanner() {
  const [text, ...buttons] = bannerOf(state.view) ?? [];
  byId("banner").hidden = !text;
  fill(byId("banner"), text && element("p", {}, ...prose(text)), ...buttons);
  for (const part of document.querySelectorAll("header, aside")) part.toggleAttribute("inert", state.stopped);
}

/** @param {View} view */
function showProblems({ diagnostics, load_failure: failure, scene }) {
  const lines = diagnostics.map(({ severity, message, help, file, line }) =>
    element(
      "li",
      {},
      element("span", { className: severity === "error" ? "bad" : "faint" }, `${severity}: `),
      ...prose([message, help].filter(Boolean).join(". ")),
      element("span", { className: "place" }, `${file}:${line}`),
    ),
  );
  if (failure) lines.unshift(element("li", {}, element("span", { className: "bad" }, "error: "), ...prose(failure)));
  const summary = element("summary", {}, lines.length === 1 ? "1 problem" : `${lines.length} problems`);
  fill(byId("problems"), summary, element("ul", { className: "lines" }, ...lines));
  byId("problems").hidden = lines.length === 0;
  byId("empty").hidden = scene !== null;
  byId("empty").textContent = "There is no map to show yet. Mend the errors below, and it will appear.";
}

/**
 * @param {Build} before
 * @param {Build} after
 */
function changeOf(before, after) {
  if (before.valid !== after.valid) return after.valid ? "can now be built" : "can no longer be built";
  const each = [
    ...differences(before.yields, after.yields).map((change) => ({ ...change, what: change.style.title })),
    ...differences(before.upkeep, after.upkeep).map((change) => ({ ...change, what: `${change.style.title} upkeep` })),
  ];
  return each.map((change) => `${change.what} ${figure(change.before)} → ${figure(change.after)}`).join(", ");
}

/**
 * @param {Scene} before
 * @param {Scene} after
 */
function showChanges(before, after) {
  const lines = after.evaluation.builds.flatMap((build, index) => {
    const old = before.evaluation.builds[index];
    const change = old?.type === build.type && changeOf(old, build);
    const name = element("strong", {}, `${after.entries[index]?.title} at ${build.at.join(", ")}: `);
    return change ? [element("li", {}, name, change)] : [];
  });
  const panel = byId("changes");
  const close = button("Close", () => Object.assign(panel, { hidden: true }));
  fill(
    panel,
    element("div", { className: "row spread" }, element("h2", {}, "The mod was saved"), close),
    lines.length ? element("ul", { className: "lines" }, ...lines) : "No build's figures changed.",
  );
  panel.hidden = false;
}

on(["view"], () => {
  const { view } = state;
  showBanner();
  if (!view) return;
  showToast(view);
  showProblems(view);
  if (view.stale || view.revision !== earlier?.revision) byId("changes").hidden = true;
  else if (view.loads !== earlier.loads && earlier.scene && view.scene) showChanges(earlier.scene, view.scene);
  earlier = view;
});
