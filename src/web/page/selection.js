// The selected tile: each build on it, opened into the sources of its yields.

import { button, byId, dropdown, element, fill, prose } from "./dom.js";
import { edit } from "./server.js";
import { buildsAt, isSame, on, select, selectedBuild, state } from "./state.js";
import { moveSelected, removeSelected } from "./tools.js";
import { citation, pills, sourceLines } from "./yields.js";

/** @import { Build, Scene } from "./protocol.js" */

/** @param {Build} build */
function statusOf(build) {
  if (!build.valid) return "✕ It cannot be built here.";
  if (build.replaced_by) return `Gone: \`${build.replaced_by}\` was built over it.`;
  if (!build.standing) return "Gone: the change of age removed it.";
  if (build.obsolete) return "Obsolete: it has lost its adjacency.";
  if (build.unique_quarter) return `Part of \`${build.unique_quarter}\`.`;
  return build.quarter ? "Part of a quarter." : "";
}

/**
 * @param {number} index
 * @param {number} asked
 * @param {number} working
 */
function specialists(index, asked, working) {
  /** @param {number} count */
  const set = (count) => () => edit({ kind: "specialists", build: index, count });
  return element(
    "div",
    { className: "row" },
    "Specialists",
    button("−", set(asked - 1), { ariaLabel: "One specialist fewer", disabled: asked === 0 }),
    element("strong", {}, String(asked)),
    button("+", set(asked + 1), { ariaLabel: "One specialist more" }),
    working < asked && element("span", { className: "bad" }, `${working} can work`),
  );
}

/**
 * @param {Scene} scene
 * @param {Build} build
 * @param {number} index
 */
function rank(scene, build, index) {
  const settlement = scene.evaluation.settlements.find(({ center }) => isSame(center, build.at));
  const present = settlement?.capital ? "Capital" : settlement?.town ? "Town" : "City";
  const ranks = ["Capital", "City", "Town"].map((title) => ({
    name: title.toLowerCase(),
    title,
    on: title === present,
  }));
  return dropdown("Kind of settlement", ranks, (name) => edit({ kind: "rank", build: index, rank: name }));
}

/**
 * @param {Scene} scene
 * @param {Build} build
 * @param {number} index
 */
function buildDetails(scene, build, index) {
  const entry = scene.entries[index];
  const reasons = build.reasons.map((why) => element("li", {}, ...prose(why.message), citation(why)));
  return [
    element("p", { className: build.valid ? "faint" : "bad" }, ...prose(statusOf(build))),
    element("ul", { className: "lines" }, ...reasons),
    element("div", { className: "row" }, pills(build.yields)),
    element(
      "div",
      { className: "row" },
      button("Move", moveSelected, { title: "M" }),
      button("Remove", removeSelected, { title: "Delete" }),
      entry?.center && build.standing && rank(scene, build, index),
    ),
    build.standing && specialists(index, entry?.specialists ?? 0, build.specialists),
    build.sources.length > 0 && element("h3", {}, "Where it comes from"),
    element("ul", { className: "lines" }, ...sourceLines(build.sources)),
  ];
}

function showSelection() {
  const scene = state.view?.scene;
  const at = state.selectedTile;
  if (!scene || !at) {
    const advice = "Pick something to build on the left, or select a tile to see where its yields come from.";
    fill(byId("selection"), scene && element("p", { className: "faint" }, advice));
    return;
  }
  // An edit or another age may have renumbered the builds.
  if (!isSame(selectedBuild()?.at ?? null, at)) state.selectedBuild = buildsAt(at)[0] ?? null;
  const [build, index] = [selectedBuild(), state.selectedBuild ?? -1];
  const others = buildsAt(at).map((other) =>
    button(scene.entries[other]?.title ?? "", () => select(at, other), { ariaPressed: String(other === index) }),
  );
  const land = scene.picture.tiles.find((tile) => isSame(tile.at, at))?.land;
  fill(
    byId("selection"),
    element("h2", {}, scene.entries[index]?.title ?? "Nothing stands here"),
    element("p", { className: "faint" }, [at.join(", "), land].filter(Boolean).join(" · ")),
    others.length > 1 && element("div", { className: "row" }, element("div", { className: "segments" }, ...others)),
    ...(build ? buildDetails(scene, build, index) : []),
  );
}

on(["view", "selection"], showSelection);
