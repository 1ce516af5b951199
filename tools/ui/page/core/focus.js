// Keeps the focus where it was, while the elements under it are replaced.
//
// A row that the keyboard stops at has a key of its own, and holds one link of the class "lead".

import { all, find } from "./dom.js";

// Of the rows on either side, this many are remembered.
const nearby = 10;

/**
 * Makes an element a row that the keyboard stops at.
 * @type {(key: string | number, element: HTMLElement) => HTMLElement}
 */
export function keyed(key, element) {
  element.dataset.row = String(key);
  return element;
}

/** @param {ParentNode} [root] */
export const rows = (root = find("main")) => all("[data-row]", root);

/** @param {string | undefined} key */
export const rowCalled = (key) => rows().find((row) => row.dataset.row === key);

export const firstRowInView = () => rows().find((row) => row.getBoundingClientRect().bottom > 0);

/** @param {HTMLElement | undefined} row */
export const focusRow = (row) => row && all(".lead", row)[0]?.focus();

/** @param {HTMLElement} control */
const identity = (control) => control.dataset.key ?? control.getAttribute("name") ?? control.getAttribute("href") ?? undefined;

/** @param {Element} control */
const holdsText = (control) => control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement;

/**
 * Describes where a control of the page is. It returns nothing for any other element.
 * @type {(control: Element | null) => Spot | undefined}
 */
export function spotOf(control) {
  if (!(control instanceof HTMLElement) || !control.parentElement?.closest("main")) return undefined;
  const siblings = rows(control.closest("section") ?? undefined);
  const at = siblings.findIndex((row) => row.contains(control));
  const neighbours = at < 0 ? [] : [...siblings.slice(at + 1).slice(0, nearby), ...siblings.slice(0, at).reverse().slice(0, nearby)];
  return {
    control: identity(control),
    row: siblings[at]?.dataset.row,
    neighbours: neighbours.map((row) => row.dataset.row ?? ""),
    selection: holdsText(control) && control.selectionStart !== null ? [control.selectionStart, control.selectionEnd ?? 0] : undefined,
  };
}

/**
 * Gives the focus to the control that is now at a spot, or else to its row, or else to the nearest row.
 * @param {Spot} spot
 */
export function focusAt(spot) {
  const scope = spot.row ? rowCalled(spot.row) : find("main");
  const heir = scope && spot.control && all("a, button, input, select, textarea", scope).find((control) => identity(control) === spot.control);
  const row = [spot.row, ...spot.neighbours].map(rowCalled).find(Boolean);
  if (!heir && row) return focusRow(row);
  (heir || find("main")).focus({ preventScroll: true });
  if (heir && holdsText(heir) && spot.selection) heir.setSelectionRange(...spot.selection);
}

/**
 * Calls replace, and gives the focus to whatever has taken the place of the element that had it.
 * @type {(root: Element, replace: () => void) => void}
 */
export function keepingFocus(root, replace) {
  const focused = document.activeElement;
  const spot = root.contains(focused) && spotOf(focused);
  replace();
  if (spot && document.activeElement !== focused) focusAt(spot);
}
