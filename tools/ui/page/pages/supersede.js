// Chooses the memory that replaces another: one that is saved already, or a new one.

import { el } from "../core/dom.js";
import { label } from "../core/format.js";
import { region } from "../core/live.js";
import { amend, href, leaveFor, memoryHref, nameOf } from "../core/route.js";
import { call, readOnly } from "../core/service.js";
import { supersedeButton } from "../parts/actions.js";
import { docket } from "../parts/docket.js";
import { filters } from "../parts/filters.js";
import { empty, heading, row } from "../parts/notes.js";
import { memoryLink, prose } from "../parts/text.js";

/** @param {Visit} visit */
export async function supersedePage({ id, query, signal }) {
  const { record: old } = await call("show", { id }, signal);
  if (old.record_status !== "active") throw new Error(`This memory is ${old.record_status} already.`);
  const box = el("input", { type: "search", name: "q", value: query.q, placeholder: old.title, autocomplete: "off" });

  /** @param {Row} memory */
  const candidate = (memory) => row(label(memory.category), docket(nameOf(memory), memoryLink(memory, { class: "lead" }),
    supersedeButton(old, memory, "Choose", () => leaveFor(memoryHref(memory))),
    el("p", { class: "snippet" }, prose(memory.snippet))));

  const results = region(signal, async () => {
    const { rows } = await call("browse", { among: { status: "active" }, query: box.value || old.title, offset: 0 }, signal);
    const others = rows.filter((memory) => nameOf(memory) !== nameOf(old));
    return others.length > 0 ? el("div", { class: "memories" }, others.map(candidate)) : empty("No other memory matches", "Try other words, or write a new one.");
  });
  box.addEventListener("input", () => {
    amend(`supersede/${id}`, { q: box.value });
    results.redraw();
  });
  return [
    heading("Supersede", el("p", {}, "Which memory replaces ", memoryLink(old), "?"), filters(
      el("label", { class: "wide" }, "Search", box),
      !readOnly && el("a", { class: "button primary", href: href(`new/${old.category}`, { supersedes: nameOf(old) }) }, "Write a new one"))),
    await results.ready,
  ];
}
