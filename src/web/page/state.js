// What the page knows, and who is told when it changes.

/** @import { Brush, Point, View, Area } from "./protocol.js" */

/**
 * @typedef {{ kind: "place", type: string, title: string }
 *   | { kind: "move", build: number, title: string }
 *   | { kind: "paint", brush: Brush, title: string }
 *   | { kind: "found", title: string }} Tool
 */

export const state = {
  /** @type {View | null} */
  view: null,
  /** @type {number | null} */
  age: Number(new URLSearchParams(location.hash.slice(1)).get("age")) || null,
  /** The part of the picture to ask for. @type {Area | null} */
  area: null,
  /** @type {Tool | null} */
  tool: null,
  /** The tile under the pointer or the keyboard. @type {Point | null} */
  cursor: null,
  /** @type {Point | null} */
  selectedTile: null,
  /** An index into the evaluation's builds. @type {number | null} */
  selectedBuild: null,
  stopped: false,
};

/** @typedef {"view" | "tool" | "cursor" | "selection"} Topic */

const topics = new EventTarget();

/**
 * @param {Topic[]} wanted
 * @param {() => void} listener
 */
export function on(wanted, listener) {
  for (const topic of wanted) topics.addEventListener(topic, listener);
}

/** @param {Topic} topic */
export function announce(topic) {
  topics.dispatchEvent(new Event(topic));
}

/**
 * @param {Point | null} a
 * @param {Point | null} b
 */
export const isSame = (a, b) => a !== null && b !== null && a[0] === b[0] && a[1] === b[1];

/**
 * The indices of the builds on a tile, those that stand first.
 * @param {Point | null} at
 */
export function buildsAt(at) {
  const builds = state.view?.scene?.evaluation.builds ?? [];
  const here = builds.flatMap((build, index) => (isSame(build.at, at) ? [index] : []));
  return here.sort((a, b) => Number(builds[b]?.standing) - Number(builds[a]?.standing));
}

export const selectedBuild = () => state.view?.scene?.evaluation.builds[state.selectedBuild ?? -1];

/**
 * @param {Point | null} at
 * @param {number | null} [build]
 */
export function select(at, build = buildsAt(at)[0] ?? null) {
  state.selectedTile = at;
  state.selectedBuild = build;
  announce("selection");
}
