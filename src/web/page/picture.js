// Showing the server's drawing, and marking tiles on it.

import { radius, spotOf } from "./camera.js";
import { byId, shape } from "./dom.js";
import { on, selectedBuild, state } from "./state.js";
import { signed, styleOf } from "./yields.js";

/** @import { Point } from "./protocol.js" */

/** @type {Map<string, { group: Element, svg: string }>} */
const drawn = new Map();

/** Touches only the tiles that differ, which keeps a large map fluid. */
function drawTiles() {
  const picture = state.view?.scene?.picture;
  if (!picture) return;
  const gone = new Set(drawn.keys());
  for (const { at, svg } of picture.tiles) {
    const key = at.join();
    const known = drawn.get(key);
    gone.delete(key);
    if (known?.svg === svg) continue;
    const group = known?.group ?? byId("tiles").appendChild(shape("g", { "data-at": key }));
    // The server escapes every name in its markup.
    group.innerHTML = svg;
    // The page describes the pointed tile itself, without the browser's delay.
    group.querySelector("title")?.remove();
    drawn.set(key, { group, svg });
  }
  for (const key of gone) {
    drawn.get(key)?.group.remove();
    drawn.delete(key);
  }
  byId("borders").innerHTML = picture.borders;
  byId("legend").innerHTML = picture.legend;
}

/**
 * @param {Point} at
 * @param {string} kind
 */
function outline(at, kind) {
  const [x, y] = spotOf(at);
  const size = radius() - 2;
  const corners = [0, 1, 2, 3, 4, 5].map((corner) => (corner * Math.PI) / 3);
  const points = corners.map((angle) => `${x + size * Math.sin(angle)},${y - size * Math.cos(angle)}`);
  return shape("polygon", { points: points.join(" "), class: kind });
}

/** The tiles that pay the selected build, each with what it pays. */
function payingMarks() {
  const build = state.tool ? undefined : selectedBuild();
  const sources = build?.sources.filter((source) => source.from && source.from.join() !== build.at.join()) ?? [];
  /** @type {Map<string, { at: Point, amounts: Map<string, number> }>} */
  const payers = new Map();
  for (const { from, amount, yield: name } of sources) {
    if (!from) continue;
    const payer = payers.get(from.join()) ?? { at: from, amounts: new Map() };
    payer.amounts.set(name, (payer.amounts.get(name) ?? 0) + amount);
    payers.set(from.join(), payer);
  }
  return [...payers.values()].flatMap(({ at, amounts }) => {
    const [x, y] = spotOf(at);
    const label = [...amounts].map(([name, amount]) => signed(amount) + styleOf(name).initial).join(" ");
    return [outline(at, "paying"), shape("text", { x, y: y - radius() * 0.54 }, label)];
  });
}

function drawMarks() {
  const { cursor, selectedTile, tool } = state;
  const selected = selectedTile && !tool ? [outline(selectedTile, "halo"), outline(selectedTile, "selected")] : [];
  byId("marks").replaceChildren(...payingMarks(), ...selected, ...(cursor ? [outline(cursor, "cursor")] : []));
}

/**
 * @param {number} x In the window's pixels.
 * @param {number} y
 * @returns {Point | null}
 */
export function tileAt(x, y) {
  const key = document.elementFromPoint(x, y)?.closest("[data-at]")?.getAttribute("data-at");
  const [column, row] = key?.split(",").map(Number) ?? [];
  return column === undefined || row === undefined ? null : [column, row];
}

on(["view"], drawTiles);
on(["view", "tool", "cursor", "selection"], drawMarks);
