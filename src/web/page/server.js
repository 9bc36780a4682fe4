// Asking the server, one request at a time, and hearing of changes that the page did not ask for.

import { announce, state } from "./state.js";

/** @import { Action, Edit, Look, View } from "./protocol.js" */

/**
 * @param {string} path
 * @param {unknown} body
 */
async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @returns {Look} */
function look() {
  const { age, area, tool } = state;
  return {
    age,
    area,
    placing: tool?.kind === "place" ? tool.type : null,
    moving: tool?.kind === "move" ? tool.build : null,
  };
}

/** @param {unknown} error */
function fail(error) {
  // Only a broken connection makes `fetch` throw a TypeError.
  state.stopped ||= error instanceof TypeError;
  if (state.view) state.view = { ...state.view, refusal: state.stopped ? null : String(error) };
  announce("view");
}

/** @param {Action | null} action */
async function exchange(action) {
  try {
    const asked = look();
    /** @type {View} */
    const view = await post("act", { action, look: asked });
    state.view = view;
    if (view.scene && state.age === asked.age) state.age = view.scene.age;
  } catch (error) {
    fail(error);
    return false;
  }
  announce("view");
  return state.view.refusal === null;
}

let queue = Promise.resolve(true);
let isRefreshQueued = false;

/**
 * Resolves to whether the server did it.
 * @param {Action} action
 */
export function act(action) {
  queue = queue.then(() => exchange(action));
  return queue;
}

/** @param {Edit} change */
export function edit(change) {
  // A build's index means something only in the scenario that the page showed.
  return act({ do: "edit", edit: change, revision: "build" in change ? (state.view?.revision ?? null) : null });
}

export function refresh() {
  if (isRefreshQueued) return queue;
  isRefreshQueued = true;
  queue = queue.then(() => {
    isRefreshQueued = false;
    return exchange(null);
  });
  return queue;
}

export async function followChanges() {
  await refresh();
  try {
    while (!state.stopped) {
      /** @type {number} */
      const version = await post("wait", state.view?.version ?? 0);
      await queue;
      if (version !== state.view?.version) await refresh();
    }
  } catch {
    fail(new TypeError("The server does not answer"));
  }
}
