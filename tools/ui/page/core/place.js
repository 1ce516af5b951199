// Remembers how the user left each entry of the browser's history, for Back, Forward and a reload.

import { firstRowInView, focusAt, rowCalled, spotOf } from "./focus.js";

/** @type {Map<string, Place>} */
const places = new Map();

// The browser would restore the position before the page that it belongs to has been drawn.
history.scrollRestoration = "manual";

/** Returns the place of the history's current entry. A page keeps its extent up to date. */
export function currentPlace() {
  if (!history.state) history.replaceState({ key: `place ${crypto.randomUUID()}` }, "");
  /** @type {{ key: string }} */
  const { key } = history.state;
  /** @type {Place} */
  const place = places.get(key) ?? JSON.parse(sessionStorage.getItem(key) ?? `{"extent": {}}`);
  places.set(key, place);
  return place;
}

/**
 * Records the scroll position and the focus of the page that is on screen.
 * @param {Place} place
 */
export function notePlace(place) {
  const row = scrollY > 0 ? firstRowInView() : undefined;
  place.scroll = scrollY;
  place.anchor = row && { row: row.dataset.row ?? "", top: row.getBoundingClientRect().top };
  place.focus = spotOf(document.activeElement);
  for (const [key, each] of places) {
    if (each === place) sessionStorage.setItem(key, JSON.stringify(place));
  }
}

/**
 * Scrolls to the row that was in view, which new rows above it may have moved, and restores the focus.
 * @param {Place} place
 */
export function returnTo({ scroll = 0, anchor, focus }) {
  const row = rowCalled(anchor?.row);
  if (row && anchor) scrollBy(0, row.getBoundingClientRect().top - anchor.top);
  else scrollTo(0, scroll);
  if (focus) focusAt(focus);
}
