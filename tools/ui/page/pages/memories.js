// The list of memories, with search and filters.

import { el } from "../core/dom.js";
import { keyed } from "../core/focus.js";
import { count, day, label, number } from "../core/format.js";
import { region } from "../core/live.js";
import { amend, go, href, memoryHref, nameOf } from "../core/route.js";
import { about, call, categoryCalled, readOnly } from "../core/service.js";
import { typedNumber, typedPoint } from "../core/typed.js";
import { choice, entry, filters } from "../parts/filters.js";
import { command, empty, heading, row, stamp, statusStamp } from "../parts/notes.js";
import { pastNotice } from "../parts/past.js";
import { tagLinks } from "../parts/record.js";
import { prose, titled } from "../parts/text.js";

/** @typedef {(changes: Record<string, string | number>) => string} Link returns the address of this list, with some parameters changed. */

const statuses = [["", "Active"], ["retired", "Retired"], ["archived", "Archived"], ["all", "All"]];

/** @param {Visit} visit */
export async function memoriesPage({ query, signal }) {
  /** @param {Query} changes */
  const change = (changes) => go("memories", { ...query, from: "", ...changes });
  const results = region(signal, () => draw(query, signal), () => !query.at);
  await results.ready;
  const box = el("input", { type: "search", name: "q", value: query.q, placeholder: "What do you want to recall?", autocomplete: "off", oninput: search });

  // Typing changes the address in place: Back should not spell the query backwards.
  function search() {
    Object.assign(query, { q: box.value, from: "" });
    amend("memories", query);
    results.redraw();
  }
  return [
    heading("Memories", filters(
      el("label", { class: "wide" }, "Search", box),
      choice("Status", "status", statuses, query, change),
      entry("As of", "at", "Entry, date or 2d", query, change),
      !readOnly && !query.at && el("a", { class: "button primary", href: href(query.category ? `new/${query.category}` : "new") }, "New"),
    )),
    results.element,
  ];
}

/** @type {(query: Query, signal: AbortSignal) => Promise<Child>} */
async function draw(query, signal) {
  if (!statuses.some(([status]) => status === (query.status ?? "")) && query.status !== "active") {
    throw new Error(`There is no status “${query.status}”. Choose one above.`);
  }
  const category = query.category && categoryCalled(query.category).name;
  const status = query.status === "all" ? "" : query.status || "active";
  const offset = typedNumber(query.from ?? "") ?? 0;
  const page = await call("browse", { among: { status, category }, tag: query.tag, query: query.q, offset, ...typedPoint(query.at) }, signal);
  if (query.at) {
    // An age would name another point with every call, and a date takes a search through the journal.
    query.at = String(page.seq);
    amend("memories", query);
  }
  /** @type {Link} */
  const link = (changes) => href("memories", { ...query, from: "", ...changes });
  return [
    el("div", { class: "body" },
      query.at && pastNotice(query.at, link({ at: "" })),
      tabs(page.tally, status, query, link)),
    page.rows.length === 0 ? nothing(page.stored, query) : [
      el("div", { class: "memories" }, page.rows.map((memory) => memoryRow(memory, query))),
      footing(page, offset, link),
    ],
  ];
}

/** @type {(tally: Browsed["tally"], status: string, query: Query, link: Link) => Child} */
function tabs(tally, status, query, link) {
  /** @param {string} category */
  const total = (category) => Object.entries(tally)
    .filter(([name]) => !status || name === status)
    .flatMap(([, counts]) => (category ? (counts[category] ?? 0) : Object.values(counts)))
    .reduce((sum, n) => sum + n, 0);
  return el("nav", { class: "tabs", "aria-label": "Categories" },
    ["", ...about.categories.map(({ name }) => name)].map((category) => el("a", {
      href: link({ category }), "data-key": `category ${category}`, "aria-current": category === (query.category ?? ""),
    }, label(category || "all"), " ", el("span", {}, number(total(category))))),
    query.tag && el("a", { class: "tag", href: link({ tag: "" }), title: "Stop filtering by this tag" }, query.tag, " ×"));
}

/** @type {(memory: Row, query: Query) => Child} */
function memoryRow(memory, query) {
  const { category, title, snippet, status } = memory;
  return keyed(nameOf(memory), row(day(memory.updated),
    el("div", { class: `memory ${status}` },
      el("div", {},
        el("h2", {}, el("a", { class: "lead", href: memoryHref(memory, query.at) }, titled(title)), " ",
          statusStamp(status) || (memory.lapsed && stamp(memory.lapsed, "amber"))),
        snippet.replace(/\.$/, "") !== title && el("p", { class: "snippet" }, prose(snippet)),
        memory.tags && memory.tags.length > 0 && el("p", { class: "marks" }, tagLinks(memory.tags, { status: query.status, at: query.at }))),
      el("span", { class: "kind" }, label(category)),
      el("span", { class: "folio", title: count(memory.revision, "revision") }, `r${memory.revision}`))));
}

/** @type {(page: Browsed, offset: number, link: Link) => Child} */
function footing({ rows, total, page_size: size }, offset, link) {
  const end = offset + rows.length;
  return el("footer", { class: "footing body" },
    offset > 0 && el("a", { class: "button", "data-key": "previous", href: link({ from: Math.max(offset - size, 0) }) }, "Previous"),
    end < total && el("a", { class: "button", "data-key": "next", href: link({ from: end }) }, "Next"),
    el("p", { class: "total", role: "status" }, total > rows.length && `${number(offset + 1)}–${number(end)} of `, count(total, "memory", "memories")));
}

/** @type {(stored: number, query: Query) => Child} */
function nothing(stored, query) {
  if (stored > 0) {
    const narrowed = query.status !== "all" || query.category || query.tag || query.from;
    return empty("Nothing matches", query.q ? "Search reads titles, tags, files and content. Try other words." : "No memory fits these filters.",
      narrowed && el("a", { class: "button", href: href("memories", { q: query.q, at: query.at, status: "all" }) }, "Look among all memories"));
  }
  if (query.at) return empty("Nothing had been written yet", "Choose a later entry or date.");
  return empty("A clean first page", "Memories are written as you work with a coding agent. To write one yourself, press New, or run:",
    command(`daybook save -c decision "Use PostgreSQL because we need transactions"`));
}
