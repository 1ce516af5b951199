// Small charts. Their geometry is in percentages, so they fit any width and their text keeps its size.

import { el, svg } from "../core/dom.js";

const percent = (part, whole) => `${whole > 0 ? (100 * part) / whole : 0}%`;

/** Returns a horizontal strip, on a scale from 0 to most, that holds bars of { from, to, ink }. */
export const strip = (most, bars, ticks = []) =>
  svg("svg", { class: "strip", "aria-hidden": "true" },
    ticks.map((at) => svg("line", { x1: percent(at, most), x2: percent(at, most), y2: "100%" })),
    bars.map(({ from = 0, to, ink }) => svg("rect", {
      class: ink, x: percent(from, most), width: percent(Math.max(to - from, most / 250), most), y: "15%", height: "70%",
    })));

/** Returns the labels of a strip's ticks. */
export const axis = (most, ticks, spell) =>
  svg("svg", { class: "axis", "aria-hidden": "true" },
    ticks.map((at) => svg("text", { x: percent(at, most), y: "75%" }, spell(at))));

export const legend = (series) =>
  el("p", { class: "legend quiet" }, series.map(({ name, ink }) => el("span", {}, el("i", { class: ink }), name)));

/**
 * Returns a column for each item, in which the series of { name, ink, value(item) } are stacked.
 * Each column can be read out in words, and shows them when pointed at.
 */
export function columns(items, series, { name, spell }) {
  const total = (item) => series.reduce((sum, { value }) => sum + value(item), 0);
  const most = Math.max(...items.map(total));
  const every = Math.ceil(items.length / 7); // of the columns, that has room for its labels
  const across = (i) => percent(i, items.length);
  const down = (value) => percent(most * 1.15 - value, most * 1.15); // with room for the figure on top

  function column(item, i) {
    let stacked = 0;
    return svg("g", { role: "img" },
      svg("title", {}, `${name(item)}: ${series.map((s) => `${s.name} ${spell(s.value(item))}`).join(", ")}`),
      series.map(({ ink, value }) => svg("rect", {
        class: ink, x: across(i + 0.18), width: across(0.64), y: down((stacked += value(item))), height: percent(value(item), most * 1.15),
      })),
      every === 1 && stacked > 0 && svg("text", { x: across(i + 0.5), y: down(stacked), dy: -5 }, spell(stacked)));
  }
  return el("figure", {},
    svg("svg", { class: "columns" }, every > 1 && svg("text", { class: "peak", y: 10 }, `at most ${spell(most)}`), items.map(column)),
    svg("svg", { class: "axis centred", "aria-hidden": "true" },
      items.map((item, i) => (items.length - 1 - i) % every === 0 && svg("text", { x: across(i + 0.5), y: "75%" }, name(item)))),
    series.length > 1 && legend(series));
}

/** Returns a line for each of some { name, value }, with its bar and its figure. */
export function bars(items, spell) {
  const most = Math.max(...items.map(({ value }) => value));
  return el("div", { class: "bars" }, items.map(({ name, value, ink = "blue", text = spell(value) }) => [
    el("span", {}, name),
    strip(most, value > 0 ? [{ to: value, ink }] : []),
    el("span", { class: "folio" }, text),
  ]));
}

/** Returns some [figure, what it counts], set large. */
export const figures = (...pairs) =>
  el("dl", { class: "figures" }, pairs.filter(Boolean).map(([figure, meaning]) => el("div", {}, el("dt", { class: "quiet" }, meaning), el("dd", {}, figure))));
