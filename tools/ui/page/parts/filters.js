// Controls that narrow a page. Each changes one parameter of the address.

import { el } from "../core/dom.js";

/** Returns a menu of [value, text] options. */
export const choice = (text, name, options, query, change) =>
  el("label", {}, text,
    el("select", { name, onchange: (event) => change({ [name]: event.target.value }) },
      options.map(([value, text]) => new Option(text, value, false, value === (query[name] ?? "")))));

/** Returns a text field that applies when the user presses Enter or leaves it. */
export const entry = (text, name, placeholder, query, change) =>
  el("label", {}, text, el("input", {
    name, placeholder, value: query[name], autocomplete: "off", spellcheck: "false",
    onchange: (event) => change({ [name]: event.target.value.trim() }),
  }));

export const filters = (...controls) => el("div", { class: "filters" }, controls);
