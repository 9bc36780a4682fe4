// Showing amounts, and where they come from.

import { element } from "./dom.js";
import { state } from "./state.js";

/** @import { Cited, Source, YieldStyle, Yields } from "./protocol.js" */

/** @param {number} amount */
export const figure = (amount) => String(Math.round(amount * 100) / 100).replace("-", "−");

/** @param {number} amount */
export const signed = (amount) => (amount > 0 ? "+" : "") + figure(amount);

export const allYields = () => state.view?.scene?.yields ?? [];

/**
 * @param {string} name
 * @returns {YieldStyle}
 */
export function styleOf(name) {
  return allYields().find((style) => style.name === name) ?? { name, title: name, initial: "?", color: "#555b63" };
}

/**
 * @param {string} name
 * @param {string} text
 */
export function pill(name, text) {
  const made = element("span", { className: "yield", title: styleOf(name).title }, text);
  made.style.background = styleOf(name).color;
  return made;
}

/**
 * @param {Yields} yields
 * @param {(amount: number, style: YieldStyle) => string} [wording]
 */
export function pills(yields, wording = (amount, style) => `${figure(amount)} ${style.title}`) {
  const each = allYields().map((style) => {
    const amount = yields[style.name];
    return amount ? pill(style.name, wording(amount, style)) : null;
  });
  return element("span", { className: "yields" }, ...each);
}

/**
 * The yields that differ, with both amounts.
 * @param {Yields} before
 * @param {Yields} after
 */
export function differences(before, after) {
  const each = allYields().map((style) => ({ style, before: before[style.name] ?? 0, after: after[style.name] ?? 0 }));
  return each.filter((change) => figure(change.before) !== figure(change.after));
}

/**
 * A rule's file and line. A catalog's rows have only a table.
 * @param {Cited} cited
 */
export function citation({ file, line, table, guess }) {
  const place = file ? `${file.split(/[\\/]/).slice(-3).join("/")}:${line}` : table;
  const text = [place, guess && `rests on a guess: ${guess}`].filter(Boolean).join(" · ");
  return element("span", { className: "place", title: file ?? "" }, text);
}

/**
 * One line for each rule, however many tiles it pays for.
 * @param {Source[]} sources
 */
export function sourceLines(sources) {
  /** @type {Map<string, { source: Source, amount: number, tiles: number }>} */
  const byRule = new Map();
  for (const source of sources) {
    const key = JSON.stringify({ ...source, amount: null, from: null });
    const { amount, tiles } = byRule.get(key) ?? { amount: 0, tiles: 0 };
    byRule.set(key, { source, amount: amount + source.amount, tiles: tiles + (source.from ? 1 : 0) });
  }
  return [...byRule.values()].map(({ source, amount, tiles }) => {
    const effect = source.kind.endsWith("upkeep") ? -amount : amount;
    const names = [source.rule, source.modifier].flatMap((name) => (name ? [" ", element("code", {}, name)] : []));
    return element(
      "li",
      {},
      pill(source.yield, `${signed(effect)} ${styleOf(source.yield).title}`),
      source.kind.charAt(0).toUpperCase() + source.kind.slice(1),
      source.percent !== null && ` (${signed(source.percent)}%)`,
      tiles > 1 && ` from ${tiles} tiles`,
      ...names,
      citation(source),
    );
  });
}
