// Builds elements. A string only ever becomes a text node or the value of an attribute.

/**
 * Returns an element. Attributes named on… are listeners. Children may be nested in arrays, and an
 * attribute or child that is false, empty or absent is left out.
 */
export const el = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** Is el for the elements of a chart, whose geometry needs attributes since inline styles are banned. */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const present = (value) => value !== undefined && value !== null && value !== false && value !== "";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (present(value)) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity).filter(present)) element.append(child);
  return element;
}

/** Returns the items that are there, with a separator between them. */
export const joined = (separator, items) => items.filter(Boolean).flatMap((item, i) => (i ? [separator, item] : [item]));

/** Calls replace, and gives the focus to whatever has taken the place of the element that had it. */
export function keepingFocus(root, replace) {
  const identity = (element) => element.dataset.key ?? element.getAttribute("name") ?? element.getAttribute("href");
  const focused = document.activeElement;
  const had = focused !== root && root.contains(focused);
  replace();
  if (!had || focused.isConnected) return;
  const heir = [...root.querySelectorAll("a, button, input, select")].find((e) => identity(e) && identity(e) === identity(focused));
  (heir ?? root.closest("main")).focus({ preventScroll: true });
}
