// A settlement's totals, and the search for its best layout.

import { centerOn } from "./camera.js";
import { button, byId, dropdown, element, fill, prose } from "./dom.js";
import { act } from "./server.js";
import { on, select, selectedBuild, state } from "./state.js";
import { allYields, citation, differences, figure, pill, signed, sourceLines } from "./yields.js";

/** @import { Evaluation, Modifier, Settlement, Yields } from "./protocol.js" */

let shownName = "";
let maximize = "";

/** That of the selected build, or else the one shown last. */
export function shownSettlement() {
  const settlements = state.view?.scene?.evaluation.settlements ?? [];
  shownName = selectedBuild()?.settlement ?? shownName;
  return settlements.find(({ name }) => name === shownName) ?? settlements[0];
}

/** The totals before and after the latest change, to show what it did. */
let latest = { subject: "", change: "", before: /** @type {Yields} */ ({}), after: /** @type {Yields} */ ({}) };

/** @param {Settlement} settlement */
function totals({ name, net }) {
  const [subject, change] = [`${state.age} ${name}`, `${state.view?.revision} ${state.view?.loads}`];
  if (subject !== latest.subject) latest = { subject, change, before: net, after: net };
  else if (change !== latest.change) latest = { subject, change, before: latest.after, after: net };
  const changes = differences(latest.before, net);
  const lines = allYields().map((style) => {
    const { before, after } = changes.find((other) => other.style === style) ?? { before: 0, after: 0 };
    const by = element("span", { className: after > before ? "good" : "bad" }, signed(after - before));
    return element("li", {}, pill(style.name, figure(net[style.name] ?? 0)), style.title, after !== before && by);
  });
  return element("ul", { className: "totals", ariaLabel: "Net yields each turn" }, ...lines);
}

/** @param {Settlement} settlement */
function planner({ name }) {
  const progress = state.view?.planning;
  if (progress) {
    const cancel = button("Cancel", () => act({ do: "cancel_plan" }), { name: "plan" });
    const bar = element("progress", { ariaLabel: "Searching" });
    return [element("div", { className: "row" }, bar, cancel), element("p", { className: "faint" }, progress)];
  }
  const aims = [{ name: "", title: "all yields" }, ...allYields()];
  const options = aims.map((aim) => ({ name: aim.name, title: `for ${aim.title}`, on: aim.name === maximize }));
  const start = () => act({ do: "plan", settlement: name, maximize: maximize || null });
  const aim = dropdown("What to maximise", options, (chosen) => {
    maximize = chosen;
  });
  return [element("div", { className: "row" }, button("Find the best layout", start, { name: "plan" }), aim)];
}

/**
 * @param {string} id
 * @param {string} heading
 * @param {HTMLElement[]} lines
 */
function folded(id, heading, lines) {
  const summary = element("summary", {}, `${heading} (${lines.length})`);
  return lines.length > 0 && element("details", { id }, summary, element("ul", { className: "lines" }, ...lines));
}

/** @param {Modifier} entry */
const modifierLine = (entry) => element("li", {}, ...prose(`\`${entry.modifier}\`: ${entry.reason}`), citation(entry));

/**
 * @param {Evaluation} evaluation
 * @param {Settlement} settlement
 */
function remarks({ transition, player, waiting, not_applied: left }, { sources }) {
  const changes = transition.map((change) => element("li", {}, ...prose(change.message), citation(change)));
  return [
    folded("own", "Paid to the settlement itself", sourceLines(sources)),
    folded("empire", "Paid to the player", sourceLines(player.sources)),
    folded("transition", "What this age changed", changes),
    folded("waiting", "Modifiers that the map cannot judge", waiting.map(modifierLine)),
    folded("left", "Modifiers not counted", left.map(modifierLine)),
  ];
}

/** @param {Settlement[]} settlements */
function switcher(settlements) {
  const shown = shownSettlement();
  const options = settlements.map(({ name }) => ({ name, title: name, on: name === shown?.name }));
  return dropdown("Settlement", options, (chosen) => {
    const center = settlements.find(({ name }) => name === chosen)?.center;
    if (!center) return;
    select(center);
    centerOn(center);
  });
}

function showSettlement() {
  const [evaluation, settlement] = [state.view?.scene?.evaluation, shownSettlement()];
  byId("settlement").hidden = !settlement;
  if (!evaluation || !settlement) return;
  const { name, capital, town, population, fresh_water: hasWater } = settlement;
  const facts = [capital ? "Capital" : town ? "Town" : "City", `population ${population}`];
  const others = evaluation.settlements.length > 1 && switcher(evaluation.settlements);
  fill(
    byId("settlement"),
    element("div", { className: "row spread" }, others || element("h2", {}, name)),
    element("p", { className: "faint" }, [...facts, hasWater ? "fresh water" : "no fresh water"].join(" · ")),
    totals(settlement),
    ...planner(settlement),
    ...remarks(evaluation, settlement),
  );
}

on(["view", "selection"], showSettlement);
