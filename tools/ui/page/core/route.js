// What is on screen is all in the address's fragment, so that links, reloads and Back work.

/** @param {string} path */
function decoded(path) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path; // It names nothing, and its page will say so.
  }
}

/** Returns the parts of #/page/id?query. */
export function currentRoute() {
  const [path, ...query] = location.hash.split("?");
  const [, page = "", ...id] = decoded(path).split("/");
  return { page, id: id.join("/"), query: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

/**
 * Returns the address of a page. Empty parameters are left out.
 * @type {(path: string, query?: Record<string, string | number | undefined>) => string}
 */
export function href(path, query = {}) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value).map(([name, value]) => [name, String(value)])));
  return `#/${path}${search && `?${search}`}`;
}

/**
 * Returns "category/id", which no other memory has.
 * @param {{ category: string, id: string }} memory
 */
export const nameOf = ({ category, id }) => `${category}/${id}`;

/** @type {(memory: { category: string, id: string }, at?: string | number) => string} */
export const memoryHref = (memory, at) => href(`memory/${nameOf(memory)}`, { at });

/** @param {number} seq */
export const entryHref = (seq) => href(`entry/${seq}`);

/** @type {(path: string, query?: Query) => void} */
export function go(path, query) {
  location.hash = href(path, query);
}

/**
 * Turns to an address that takes the place of this one in the history, and resolves once it has changed.
 * @type {(address: string) => Promise<void>}
 */
export const leaveFor = (address) => new Promise((resolve) => {
  addEventListener("hashchange", () => resolve(), { once: true });
  location.replace(address);
});

/**
 * Changes the address without turning the page, or adding to the history.
 * @type {(path: string, query: Query) => void}
 */
export const amend = (path, query) => history.replaceState(history.state, "", href(path, query));
