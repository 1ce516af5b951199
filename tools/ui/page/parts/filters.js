// Controls that narrow a page. Each changes one parameter of the address.

import { el } from "../core/dom.js";

/**
 * Returns a menu of [value, text] options. A value that only the address has becomes an option too.
 * @type {(text: string, name: string, options: string[][], query: Query, change: (changes: Query) => void) => HTMLElement}
 */
export function choice(text, name, options, query, change) {
  const chosen = query[name] ?? "";
  const offered = options.some(([value]) => value === chosen) ? options : [...options, [chosen, chosen]];
  const menu = el("select", { name }, offered.map(([value, text]) => new Option(text, value, false, value === chosen)));
  menu.addEventListener("change", () => change({ [name]: menu.value }));
  return el("label", {}, text, menu);
}

/**
 * Returns a text field that applies when the user presses Enter or leaves it.
 * @type {(text: string, name: string, placeholder: string, query: Query, change: (changes: Query) => void) => HTMLElement}
 */
export function entry(text, name, placeholder, query, change) {
  const box = el("input", { name, placeholder, value: query[name], autocomplete: "off", spellcheck: "false" });
  box.addEventListener("change", () => change({ [name]: box.value.trim() }));
  return el("label", {}, text, box);
}

/** @param {...Child} controls */
export const filters = (...controls) => el("div", { class: "filters" }, controls);
