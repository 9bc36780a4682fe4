// The pointer and the keyboard on the map.

import { centerOn, clamp, pan, reveal, zoom } from "./camera.js";
import { byId } from "./dom.js";
import { tileAt } from "./picture.js";
import { edit } from "./server.js";
import { shownSettlement } from "./settlement.js";
import { announce, isSame, state } from "./state.js";
import { moveSelected, removeSelected, useAt } from "./tools.js";

/** @import { Point } from "./protocol.js" */

/** In pixels: a press that moves less is a click. */
const DRAG_DISTANCE = 5;
const ZOOM_STEP = 1.25;

const map = byId("map");

/** @type {{ x: number, y: number, dragged: boolean, stroke: Point[] | null } | null} */
let press = null;

/** @param {Point | null} at */
function pointAt(at) {
  if (isSame(at, state.cursor)) return;
  state.cursor = at;
  announce("cursor");
}

/** @param {PointerEvent} event */
function extendStroke(event) {
  const at = tileAt(event.clientX, event.clientY);
  if (!at || !press?.stroke || press.stroke.some((other) => isSame(other, at))) return;
  press.stroke.push(at);
  document.querySelector(`[data-at="${at.join()}"]`)?.setAttribute("opacity", "0.5");
}

map.onpointerdown = (event) => {
  const paints = state.tool?.kind === "paint" && event.button === 0;
  press = { x: event.clientX, y: event.clientY, dragged: event.button !== 0, stroke: paints ? [] : null };
  map.setPointerCapture(event.pointerId);
  extendStroke(event);
};

map.onpointermove = (event) => {
  if (press && !press.stroke) {
    const [across, down] = [event.clientX - press.x, event.clientY - press.y];
    if (!press.dragged && Math.hypot(across, down) < DRAG_DISTANCE) return;
    press = { ...press, x: event.clientX, y: event.clientY, dragged: true };
    pan(across, down);
  } else {
    extendStroke(event);
    pointAt(tileAt(event.clientX, event.clientY));
  }
};

function endPress() {
  press = null;
  for (const tile of document.querySelectorAll("[data-at][opacity]")) tile.removeAttribute("opacity");
}

map.onpointerup = (event) => {
  const at = tileAt(event.clientX, event.clientY);
  if (press?.stroke?.length && state.tool?.kind === "paint") {
    edit({ kind: "paint", brush: state.tool.brush, tiles: press.stroke });
  } else if (press && !press.dragged && at) {
    useAt(at);
  }
  endPress();
};

map.onpointercancel = endPress;
map.onpointerleave = () => pointAt(null);
map.oncontextmenu = (event) => event.preventDefault();

map.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const { left, top, width, height } = map.getBoundingClientRect();
    const factor = clamp(Math.exp(-event.deltaY / 500), 1 / ZOOM_STEP, ZOOM_STEP);
    zoom(factor, [event.clientX - left - width / 2, event.clientY - top - height / 2]);
  },
  { passive: false },
);

/**
 * @param {number} east
 * @param {number} north
 */
function step(east, north) {
  const corners = state.view?.scene?.picture.corners;
  const from = state.cursor ?? state.selectedTile ?? shownSettlement()?.center;
  if (!corners || !from) return;
  const [first, last] = corners;
  /** @type {Point} */
  const to = [clamp(from[0] + east, first[0], last[0]), clamp(from[1] + north, first[1], last[1])];
  pointAt(to);
  reveal(to);
}

/** @type {Record<string, () => unknown>} */
const KEYS = {
  ArrowLeft: () => step(-1, 0),
  ArrowRight: () => step(1, 0),
  ArrowUp: () => step(0, 1),
  ArrowDown: () => step(0, -1),
  Enter: () => (state.cursor ? useAt(state.cursor) : step(0, 0)),
  Delete: removeSelected,
  Backspace: removeSelected,
  m: moveSelected,
  "+": () => zoom(ZOOM_STEP),
  "=": () => zoom(ZOOM_STEP),
  "-": () => zoom(1 / ZOOM_STEP),
};

map.onkeydown = (event) => {
  const run = KEYS[event.key === " " ? "Enter" : event.key] ?? KEYS[event.key.toLowerCase()];
  if (!run || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  run();
};

byId("zoom-in").onclick = () => zoom(ZOOM_STEP);
byId("zoom-out").onclick = () => zoom(1 / ZOOM_STEP);
byId("recenter").onclick = () => {
  const settlement = shownSettlement();
  if (settlement) centerOn(settlement.center);
};
