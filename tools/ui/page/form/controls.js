// Builds the control for a value of any shape that a schema can describe.

import { all, el, refill } from "../core/dom.js";
import { label } from "../core/format.js";
import { labelOf, membersOf } from "../parts/fields.js";
import { editable, itemsOf } from "./fields.js";

/**
 * @typedef {object} Binding
 * @property {Shape} shape
 * @property {Value} value at first
 * @property {(value: Value) => void} change is called with the whole value, at every key
 * @property {string} name
 * @property {string} label
 * @property {string} notes the id of what describes it
 * @property {boolean} [oneLine]
 */

export const inputs = "input, select, textarea";

/** @type {(binding: Binding) => HTMLElement} */
export function control(binding) {
  const { shape, value, change, name } = binding;
  if (shape.type === "array") return listControl(binding);
  if (shape.type === "object") return objectControl(binding);

  const attributes = { name, id: name, "aria-label": binding.label, "aria-describedby": binding.notes };
  if (shape.type === "boolean") {
    const box = el("input", { ...attributes, type: "checkbox", checked: value === true });
    box.addEventListener("input", () => change(box.checked));
    return box;
  }
  if (shape.enum) {
    const options = value === "" ? ["", ...shape.enum] : shape.enum;
    const menu = el("select", attributes, options.map((option) => new Option(label(option), option, false, option === value)));
    menu.addEventListener("change", () => change(menu.value));
    return menu;
  }
  const box = el(binding.oneLine ? "input" : "textarea", { ...attributes, dir: "auto", autocomplete: "off" });
  box.addEventListener("input", () => change(box.value));
  box.value = String(value);
  return box;
}

/** @param {Binding} binding */
function objectControl(binding) {
  let members = membersOf(binding.value);
  return el("div", { class: "members" }, Object.entries(binding.shape.properties ?? {}).map(([name, shape]) =>
    el("div", {},
      el("span", { class: "quiet" }, labelOf(name)),
      control({
        ...binding, shape, value: members[name], name: `${binding.name}.${name}`, label: `${binding.label}: ${labelOf(name)}`,
        change(value) {
          members = { ...members, [name]: value };
          binding.change(members);
        },
      }))));
}

/** @param {Binding} binding */
function listControl(binding) {
  const shape = binding.shape.items ?? { type: "string" };
  const list = el("div", { class: "items" });
  let items = itemsOf(binding.value);
  if (items.length === 0 && shape.type === "string") items = [""];

  /** @param {Value[]} next */
  function change(next) {
    items = next;
    binding.change(items);
  }

  /** @type {(next: Value[], focus: number) => void} */
  function rearrange(next, focus) {
    change(next);
    draw();
    all(`${inputs}, button`, list.children[focus])[0].focus();
  }

  /** @type {(item: Value, i: number) => HTMLElement} */
  function itemRow(value, i) {
    const called = `${binding.label} ${i + 1}`;
    const moveUp = () => rearrange(items.with(i, items[i - 1]).with(i - 1, items[i]), i - 1);
    return el("div", { class: "item" },
      control({ ...binding, shape, value, name: `${binding.name}[${i}]`, label: called, change: (item) => change(items.with(i, item)) }),
      el("button", { type: "button", "aria-label": `Move ${called} up`, title: "Move up", hidden: i === 0, onclick: moveUp }, "↑"),
      el("button", { type: "button", "aria-label": `Remove ${called}`, title: "Remove", onclick: () => rearrange(items.toSpliced(i, 1), i) }, "×"));
  }

  function draw() {
    const add = () => rearrange([...items, editable(shape)], items.length);
    refill(list, items.map(itemRow),
      el("p", { class: "quiet links" }, el("button", { type: "button", name: `add ${binding.name}`, "aria-label": `Add to ${binding.label}`, onclick: add }, "Add")));
  }
  draw();
  return list;
}
