// Small charts. Their geometry is in percentages, so they fit any width and their text keeps its size.

import { el, svg } from "../core/dom.js";

/** @typedef {(value: number) => string} Spelling */

/**
 * @template Item
 * @typedef {{ name: string, ink: string, value: (item: Item) => number }} Series
 */

/** @type {(part: number, whole: number) => string} */
const percent = (part, whole) => `${whole > 0 ? (100 * part) / whole : 0}%`;

/**
 * Returns a horizontal strip on a scale from 0 to most. No bar is too thin to see.
 * @type {(most: number, bars: { from?: number, to: number, ink: string }[], lines?: { ticks?: number[], cuts?: number[] }) => SVGElement}
 */
export function strip(most, bars, { ticks = [], cuts = [] } = {}) {
  const thinnest = most / 70;
  /** @type {(at: number, kind: string) => SVGElement} */
  const line = (at, kind) => svg("line", { class: kind, x1: percent(at, most), x2: percent(at, most), y2: "100%" });
  return svg("svg", { class: "strip", "aria-hidden": "true" },
    ticks.map((at) => line(at, "tick")),
    cuts.map((at) => line(at, "cut")),
    bars.map(({ from = 0, to, ink }) => svg("rect", {
      class: ink, x: percent(Math.min(from, most - thinnest), most), width: percent(Math.max(to - from, thinnest), most), y: "15%", height: "70%",
    })));
}

/**
 * Returns the labels of a strip's ticks.
 * @type {(most: number, ticks: number[], spell: Spelling) => SVGElement}
 */
export const axis = (most, ticks, spell) =>
  svg("svg", { class: "axis", "aria-hidden": "true" },
    ticks.map((at) => svg("text", { x: percent(at, most), y: "75%" }, spell(at))));

/** @param {{ name: string, ink: string }[]} series */
const legend = (series) =>
  el("p", { class: "legend quiet" }, series.map(({ name, ink }) => el("span", {}, el("i", { class: ink }), name)));

/**
 * Returns a column for each item, in which the series are stacked. An item whose values are unknown is shaded.
 * Each column can be read out in words, and shows them when pointed at.
 * @template Item
 * @param {Item[]} items
 * @param {Series<Item>[]} series
 * @param {{ name: (item: Item) => string, spell: Spelling, unknown: (item: Item) => boolean }} options
 */
export function columns(items, series, { name, spell, unknown }) {
  const most = Math.max(...items.map((item) => series.reduce((sum, { value }) => sum + value(item), 0)));
  const every = Math.ceil(items.length / 7); // of the columns, that has room for its labels
  const shade = { name: "no longer in the log", ink: "unknown" };
  /** @param {number} i */
  const across = (i) => percent(i, items.length);
  /** @param {number} value */
  const down = (value) => percent(most * 1.15 - value, most * 1.15); // with room for the figure on top

  /** @type {(item: Item, i: number) => SVGElement} */
  function column(item, i) {
    if (unknown(item)) {
      return svg("g", { role: "img" },
        svg("title", {}, `${name(item)}: ${shade.name}`),
        svg("rect", { class: shade.ink, x: across(i), width: across(1), y: "13%", height: "87%" }));
    }
    let stacked = 0;
    return svg("g", { role: "img" },
      svg("title", {}, `${name(item)}: ${series.map((s) => `${s.name} ${spell(s.value(item))}`).join(", ")}`),
      series.map(({ ink, value }) => svg("rect", {
        class: ink, x: across(i + 0.18), width: across(0.64), y: down((stacked += value(item))), height: percent(value(item), most * 1.15),
      })),
      every === 1 && stacked > 0 && svg("text", { x: across(i + 0.5), y: down(stacked), dy: -5 }, spell(stacked)));
  }
  const keys = items.some(unknown) ? [...series, shade] : series;
  return el("figure", {},
    svg("svg", { class: "columns" }, every > 1 && svg("text", { class: "peak", y: 10 }, `at most ${spell(most)}`), items.map(column)),
    svg("svg", { class: "axis centred", "aria-hidden": "true" },
      items.map((item, i) => (items.length - 1 - i) % every === 0 && svg("text", { x: across(i + 0.5), y: "75%" }, name(item)))),
    keys.length > 1 && legend(keys));
}

/**
 * Returns a line for each item, with its bar and its figure.
 * @type {(items: { name: Child, value: number, ink?: string, text?: string }[], spell: Spelling) => HTMLElement}
 */
export function bars(items, spell) {
  const most = Math.max(...items.map(({ value }) => value));
  return el("div", { class: "bars" }, items.map(({ name, value, ink = "blue", text = spell(value) }) => [
    el("span", {}, name),
    strip(most, value > 0 ? [{ to: value, ink }] : []),
    el("span", { class: "folio" }, text),
  ]));
}

/**
 * Returns some [figure, what it counts], set large.
 * @param {...(string[] | false | undefined)} pairs
 */
export const figures = (...pairs) =>
  el("dl", { class: "figures" }, pairs.map((pair) => pair && el("div", {}, el("dt", { class: "quiet" }, pair[1]), el("dd", {}, pair[0]))));
