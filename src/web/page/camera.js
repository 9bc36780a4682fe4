// Which part of the picture is in view. The server draws only that part and a margin.

import { byId } from "./dom.js";
import { refresh } from "./server.js";
import { on, state } from "./state.js";

/** @import { Area, Point } from "./protocol.js" */

const LEAST_ZOOM = 0.3;
const MOST_ZOOM = 2;
/** Below this, labels are too small to read. */
const LABEL_ZOOM = 0.45;
/** In screen pixels: how far the map can be dragged before more must be drawn. */
const MARGIN = 180;

const map = byId("map");
const picture = byId("picture");
const camera = { x: 0, y: 0, zoom: 0 };

export const radius = () => state.view?.scene?.picture.radius ?? 1;

/**
 * A tile's centre in the picture. North is up, and odd rows lie half a hex to the right.
 * @param {Point} at
 * @returns {Point}
 */
export function spotOf([x, y]) {
  return [(x + (y & 1) / 2) * radius() * Math.sqrt(3), -y * radius() * 1.5];
}

/**
 * @param {number} margin
 * @returns {Area}
 */
function visible(margin) {
  const across = (map.clientWidth / 2 + margin) / camera.zoom;
  const down = (map.clientHeight / 2 + margin) / camera.zoom;
  return [camera.x - across, camera.y - down, camera.x + across, camera.y + down];
}

/**
 * @param {Area} outer
 * @param {Area} inner
 */
const holds = (outer, inner) =>
  outer[0] <= inner[0] && outer[1] <= inner[1] && outer[2] >= inner[2] && outer[3] >= inner[3];

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function apply() {
  const corners = state.view?.scene?.picture.corners;
  if (!corners || !camera.zoom) return;
  const [[left, bottom], [right, top]] = [spotOf(corners[0]), spotOf(corners[1])];
  camera.x = clamp(camera.x, left, right);
  camera.y = clamp(camera.y, top, bottom);
  const [x, y] = visible(0);
  picture.style.transform = `translate(${-x * camera.zoom}px, ${-y * camera.zoom}px)`;
  for (const layer of picture.children) layer.setAttribute("transform", `scale(${camera.zoom})`);
  picture.classList.toggle("far", camera.zoom < LABEL_ZOOM);
  if (!state.area || !holds(state.area, visible(MARGIN / 3)) || holds(state.area, visible(MARGIN * 3))) {
    state.area = visible(MARGIN);
    refresh();
  }
}

/**
 * @param {number} across Screen pixels.
 * @param {number} down
 */
export function pan(across, down) {
  camera.x -= across / camera.zoom;
  camera.y -= down / camera.zoom;
  apply();
}

/**
 * @param {number} factor
 * @param {Point} [around] The place that stays put, in screen pixels from the middle.
 */
export function zoom(factor, around = [0, 0]) {
  const before = camera.zoom;
  camera.zoom = clamp(before * factor, LEAST_ZOOM, MOST_ZOOM);
  camera.x += around[0] / before - around[0] / camera.zoom;
  camera.y += around[1] / before - around[1] / camera.zoom;
  apply();
}

/** @param {Point} at */
export function centerOn(at) {
  [camera.x, camera.y] = spotOf(at);
  // A settlement's seven rows of tiles, and a little more.
  camera.zoom = clamp(map.clientHeight / (radius() * 12.4), LABEL_ZOOM, 1.3);
  apply();
}

/** @param {Point} at */
export function reveal(at) {
  const [x, y] = spotOf(at);
  const [left, top, right, bottom] = visible(-radius() * 1.5 * camera.zoom);
  camera.x += x - clamp(x, left, right);
  camera.y += y - clamp(y, top, bottom);
  apply();
}

new ResizeObserver(apply).observe(map);
on(["view"], () => {
  const first = state.view?.scene?.evaluation.builds[0];
  if (first && !camera.zoom) centerOn(first.at);
});
