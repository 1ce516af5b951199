// The pieces of Review: things to be judged, each with the buttons that judge it, in lists that unroll.

import { el } from "../core/dom.js";
import { focusRow, keyed, rows } from "../core/focus.js";
import { count } from "../core/format.js";
import { footing, section } from "./notes.js";

const atOnce = 25;

/**
 * Returns something to be judged. Its title holds the link that the keyboard stops at.
 * @type {(key: string | number, title: Child, buttons: Child, ...content: Child[]) => HTMLElement}
 */
export const docket = (key, title, buttons, ...content) =>
  keyed(key, el("div", { class: "docket" }, el("h3", {}, title), el("p", { class: "buttons" }, buttons), el("div", {}, content)));

/**
 * Returns a section with the first of some items, and a button that shows more of them.
 * @template Item
 * @param {{ title: string, items: Item[], rowOf: (item: Item) => Child | Promise<Child>, none?: Child }} list
 * Without items it shows none, and without that it is left out.
 * @param {Place} place
 * @param {() => Promise<void>} redraw
 * @returns {Promise<Child>}
 */
export async function dockets({ title, items, rowOf, none }, { extent }, redraw) {
  if (items.length === 0) return none && section(title, none);
  const shown = extent[title] ?? atOnce;
  const list = section(title, await Promise.all(items.slice(0, shown).map((item) => rowOf(item))));
  async function more() {
    const [before, had] = [rows().indexOf(rows(list)[0]), rows(list).length];
    extent[title] = shown + atOnce;
    await redraw();
    focusRow(rows()[before + had]);
  }
  if (items.length > shown) {
    list.append(footing(
      el("button", { type: "button", name: `more ${title}`, onclick: more }, "Show more"),
      el("span", { class: "total" }, `and ${count(items.length - shown, "more", "more")}`)));
  }
  return list;
}
