// Builds elements. A string only ever becomes a text node or the value of an attribute.

/**
 * Returns an element. Attributes named on… are listeners. Children may be nested in arrays, and an
 * attribute or child that is false, empty or absent is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export const el = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/**
 * Is el for the elements of a chart, whose geometry needs attributes since inline styles are banned.
 * @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement}
 */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {unknown} value */
const present = (value) => value !== undefined && value !== null && value !== false && value !== "";

/** @type {<E extends Element>(element: E, attributes: Attributes, children: Child[]) => E} */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), /** @type {EventListener} */ (value));
    else if (present(value)) element.setAttribute(name, String(value));
  }
  append(element, children);
  return element;
}

/** @type {(element: Element, child: Child) => void} */
function append(element, child) {
  if (Array.isArray(child)) child.forEach((each) => append(element, each));
  else if (present(child)) element.append(child instanceof Node ? child : String(child));
}

/**
 * Gives an element other children.
 * @type {(element: Element, ...children: Child[]) => void}
 */
export function refill(element, ...children) {
  element.replaceChildren();
  append(element, children);
}

/**
 * Returns the items that are there, with a separator between them.
 * @type {(separator: string, items: Child[]) => Child[]}
 */
export const joined = (separator, items) => items.filter(Boolean).map((item, i) => [i > 0 && separator, item]);

/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
export const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

/**
 * Returns an element that index.html has.
 * @param {string} selector
 */
export const find = (selector) => all(selector)[0];
