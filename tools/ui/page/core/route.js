// What is on screen is all in the address's fragment, so that links, reloads and Back work.

/** Returns the parts of #/page/id?query. */
export function currentRoute() {
  const [path, query] = location.hash.split("?");
  const [, page = "", ...id] = path.split("/");
  return { page, id: id.join("/"), query: Object.fromEntries(new URLSearchParams(query)) };
}

/** Returns the address of a page. Empty parameters are left out. */
export function href(path, query = {}) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#/${path}${search && `?${search}`}`;
}

export const memoryHref = (category, id, query) => href(`memory/${category}/${id}`, query);

export const entryHref = (seq) => href(`entry/${seq}`);

export function go(path, query) {
  location.hash = href(path, query);
}
