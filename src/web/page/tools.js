// The tool in hand, and what it does to a tile.

import { button, byId, element, fill, prose } from "./dom.js";
import { edit, refresh } from "./server.js";
import { announce, buildsAt, isSame, on, select, selectedBuild, state } from "./state.js";
import { pills, signed } from "./yields.js";

/** @import { Point } from "./protocol.js" */
/** @import { Tool } from "./state.js" */

/** @param {Tool | null} tool */
export function takeUp(tool) {
  state.tool = tool;
  announce("tool");
  return refresh();
}

export function moveSelected() {
  const build = state.selectedBuild;
  const entry = state.view?.scene?.entries[build ?? -1];
  if (build === null || !entry) return;
  // A build is moved in the age in which it was made.
  state.age = entry.age;
  takeUp({ kind: "move", build, title: entry.title });
  byId("map").focus();
}

export async function removeSelected() {
  if (state.selectedBuild === null) return;
  if (await edit({ kind: "remove", build: state.selectedBuild })) select(state.selectedTile);
}

/** @param {Point} at */
export async function useAt(at) {
  const { tool } = state;
  if (!tool) {
    // Choosing a tile again goes on to its next build.
    const here = buildsAt(at);
    select(at, here[(here.indexOf(state.selectedBuild ?? -1) + 1) % here.length] ?? null);
  } else if (tool.kind === "paint") {
    await edit({ kind: "paint", brush: tool.brush, tiles: [at] });
  } else {
    const type = tool.kind === "place" ? tool.type : tool.kind === "move" ? selectedBuild()?.type : undefined;
    const isDone = await edit(
      tool.kind === "place"
        ? { kind: "place", type: tool.type, at }
        : tool.kind === "move"
          ? { kind: "move", build: tool.build, to: at }
          : { kind: "found", at },
    );
    if (!isDone) return;
    const builds = state.view?.scene?.evaluation.builds ?? [];
    select(
      at,
      buildsAt(at).find((index) => builds[index]?.type === type),
    );
    await takeUp(null);
  }
}

const ADVICE = {
  place: "Choose a ringed tile: its figures are the gain. A dashed one is out of reach as yet.",
  move: "Choose where it goes.",
  paint: "Click or drag over tiles.",
  found: "Choose the tile of its centre.",
};

function showHint() {
  const { tool } = state;
  byId("hint").hidden = !tool;
  byId("map").classList.toggle("armed", tool !== null);
  if (!tool) return;
  const done = button(tool.kind === "paint" ? "Done" : "Cancel", () => takeUp(null), { title: "Esc" });
  fill(byId("hint"), element("strong", {}, `${tool.title}. `), ADVICE[tool.kind], done);
}

function describePointed() {
  const scene = state.view?.scene;
  const tile = scene?.picture.tiles.find(({ at }) => isSame(at, state.cursor));
  byId("pointed").hidden = !tile;
  if (!scene || !tile) return;
  const site = scene.sites.find(({ at }) => isSame(at, tile.at));
  const standing = buildsAt(tile.at).filter((index) => scene.evaluation.builds[index]?.standing);
  const gain = site && pills(site.gain, (amount, style) => `${signed(amount)} ${style.title}`);
  const refusals = site?.reasons.map(({ message }) => element("p", { className: "bad" }, "✕ ", ...prose(message)));
  fill(
    byId("pointed"),
    element("p", {}, element("strong", {}, `${tile.at.join(", ")} `), tile.land),
    element("p", {}, standing.map((index) => scene.entries[index]?.title).join(", ")),
    site?.valid && element("p", {}, element("span", { className: "good" }, "✓ May stand here "), gain),
    ...(refusals ?? []),
  );
}

on(["tool"], showHint);
on(["view", "cursor"], describePointed);
