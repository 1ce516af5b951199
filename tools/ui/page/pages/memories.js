// The list of memories, with search and filters.

import { el } from "../core/dom.js";
import { count, day, label, number } from "../core/format.js";
import { region } from "../core/live.js";
import { go, href, memoryHref } from "../core/route.js";
import { about, call } from "../core/service.js";
import { choice, entry, filters } from "../parts/filters.js";
import { command, empty, heading, row, stamp, statusStamp } from "../parts/notes.js";
import { pastNotice } from "../parts/past.js";
import { tagLinks } from "../parts/record.js";
import { prose, titled } from "../parts/text.js";

const statuses = [["", "Active"], ["retired", "Retired"], ["archived", "Archived"], ["all", "All"]];

export async function memoriesPage({ query, signal }) {
  const change = (changes) => go("memories", { ...query, from: "", ...changes });
  const results = await region(signal, () => draw(query, signal), { live: !query.at });

  // Typing changes the address in place: Back should not spell the query backwards.
  function search(event) {
    Object.assign(query, { q: event.target.value, from: "" });
    history.replaceState(null, "", href("memories", query));
    results.redraw();
  }
  return [
    heading("Memories", filters(
      el("label", { class: "wide" }, "Search", el("input", {
        type: "search", name: "q", value: query.q, placeholder: "What do you want to recall?", autocomplete: "off", oninput: search,
      })),
      choice("Status", "status", statuses, query, change),
      entry("As of", "at", "Entry, date or 2d", query, change),
    )),
    results.element,
  ];
}

async function draw(query, signal) {
  const status = query.status === "all" ? "" : query.status || "active";
  const offset = Math.max(Number.parseInt(query.from, 10) || 0, 0);
  const page = await call("browse", { among: { status, category: query.category }, tag: query.tag, query: query.q, at: query.at, offset }, signal);
  if (query.at) {
    // An age would name another point with every call, and a date takes a search through the journal.
    query.at = String(page.seq);
    history.replaceState(history.state, "", href("memories", query));
  }
  const link = (changes) => href("memories", { ...query, from: "", ...changes });
  return [
    el("div", { class: "body" },
      query.at && pastNotice(query.at, link({ at: "" })),
      tabs(page.tally, status, query, link)),
    page.rows.length === 0 ? nothing(page.tally, query) : [
      el("div", { class: "memories" }, page.rows.map((memory) => memoryRow(memory, query))),
      footing(page, offset, link),
    ],
  ];
}

function tabs(tally, status, query, link) {
  const total = (category) => Object.entries(tally)
    .filter(([name]) => !status || name === status)
    .flatMap(([, counts]) => (category ? (counts[category] ?? 0) : Object.values(counts)))
    .reduce((sum, n) => sum + n, 0);
  return el("nav", { class: "tabs", "aria-label": "Categories" },
    ["", ...about.categories].map((category) => el("a", {
      href: link({ category }), "data-key": `category ${category}`, "aria-current": category === (query.category ?? ""),
    }, label(category || "all"), " ", el("span", {}, number(total(category))))),
    query.tag && el("a", { class: "tag", href: link({ tag: "" }), title: "Stop filtering by this tag" }, query.tag, " ×"));
}

function memoryRow(memory, query) {
  const { category, id, title, snippet, status } = memory;
  return row(day(memory.updated),
    el("div", { class: `memory ${status}` },
      el("div", {},
        el("h2", {}, el("a", { class: "lead", href: memoryHref(category, id, { at: query.at }) }, titled(title)), " ",
          statusStamp(status) || (memory.lapsed && stamp(memory.lapsed, "amber"))),
        snippet.replace(/\.$/, "") !== title && el("p", { class: "snippet" }, prose(snippet)),
        memory.tags?.length > 0 && el("p", { class: "marks" }, tagLinks(memory.tags, { status: query.status, at: query.at }))),
      el("span", { class: "kind" }, label(category)),
      el("span", { class: "folio", title: count(memory.revision, "revision") }, `r${memory.revision}`)));
}

function footing({ rows, total, page_size: size }, offset, link) {
  const end = offset + rows.length;
  return el("footer", { class: "footing body" },
    offset > 0 && el("a", { class: "button", "data-key": "previous", href: link({ from: Math.max(offset - size, 0) }) }, "Previous"),
    end < total && el("a", { class: "button", "data-key": "next", href: link({ from: end }) }, "Next"),
    el("p", { class: "total", role: "status" }, total > rows.length && `${number(offset + 1)}–${number(end)} of `, count(total, "memory", "memories")));
}

function nothing(tally, query) {
  if (Object.values(tally).some((counts) => Object.keys(counts).length > 0)) {
    const narrowed = query.status !== "all" || query.category || query.tag;
    return empty("Nothing matches", query.q ? "Search reads titles, tags, files and content. Try other words." : "No memory fits these filters.",
      narrowed && el("a", { class: "button", href: href("memories", { q: query.q, at: query.at, status: "all" }) }, "Look among all memories"));
  }
  if (query.at) return empty("Nothing had been written yet", "Choose a later entry or date.");
  return empty("A clean first page", "Memories are written as you work with Claude Code. To write one yourself, and see it appear here:",
    command(`daybook save -c decision "Use PostgreSQL because we need transactions"`));
}
