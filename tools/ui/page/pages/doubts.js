// The part of Review about saved memories that may no longer hold.

import { el } from "../core/dom.js";
import { capital, count, day, label, percentage } from "../core/format.js";
import { region } from "../core/live.js";
import { nameOf } from "../core/route.js";
import { call } from "../core/service.js";
import { confirmButton, editLink, keepButton, moveButton, supersedeButton } from "../parts/actions.js";
import { docket, dockets } from "../parts/docket.js";
import { empty, quiet, row } from "../parts/notes.js";
import { drift } from "../parts/origin.js";
import { recordView } from "../parts/record.js";
import { memoryLink } from "../parts/text.js";

// Events that change nothing in these lists.
const harmless = ["proposed", "held", "rejected", "duplicate", "cued"].map((name) => `memory.${name}`);

/**
 * Comparing every memory with the others takes a while, so it holds up the page only for a user who comes back to it.
 * @type {(place: Place, signal: AbortSignal) => Promise<Child>}
 */
export async function doubtsView(place, signal) {
  const doubts = region(signal, async () => {
    const found = await call("doubts", {}, signal);
    /** @type {<Item>(title: string, items: Item[], rowOf: (item: Item) => Child | Promise<Child>, none?: Child) => Promise<Child>} */
    const list = (title, items, rowOf, none) => dockets({ title, items, rowOf, none }, place, redraw);
    return Promise.all([
      list("Contradictions", found.contradictions, ({ older, newer }) => pairRow("A model found that these cannot both hold", [older, newer], signal)),
      list("Superseded by each other", found.circular, (memory) => row(label(memory.category),
        docket(`circular ${nameOf(memory)}`, memoryLink(memory, { class: "lead" }), [moveButton("Restore", memory)],
          quiet("None of them is recalled until one is restored.")))),
      list("Stale", found.stale, (memory) => memoryRow("stale", memory, confirmButton(memory), drift(memory.files)),
        empty("No memory has outlived its files", "One whose files have gone, or have changed much, is listed here.")),
      list("Alike", found.similar, ({ memories, score }) => pairRow(`${percentage(score)} alike`, memories, signal),
        empty("No two memories are alike", "Two that may repeat or contradict each other are listed here.")),
      list("Expiry dates", found.expiries, (memory) => memoryRow("expiry", memory, false, el("p", {}, capital(memory.problem)))),
      list("Recalled often, and never confirmed", found.unconfirmed,
        (memory) => memoryRow("often", memory, confirmButton(memory), quiet(`Recalled ${count(memory.recalls, "time")}`))),
      list("Never recalled", found.never_recalled, (memory) => memoryRow("never", memory, confirmButton(memory))),
    ]);
  }, (type) => type.startsWith("memory.") && !harmless.includes(type));
  /** @returns {Promise<void>} */
  const redraw = () => doubts.redraw();
  doubts.element.append(el("p", { class: "footing body quiet", role: "status" }, "Comparing the memories…"));
  return place.scroll === undefined ? doubts.element : doubts.ready;
}

/** @type {(list: string, memory: Named, button: Child, ...content: Child[]) => Child} */
const memoryRow = (list, memory, button, ...content) =>
  row(label(memory.category),
    docket(`${list} ${nameOf(memory)}`, memoryLink(memory, { class: "lead" }), [button, editLink(memory), moveButton("Retire", memory)], content));

/** @type {(margin: string, pair: Named[], signal: AbortSignal) => Promise<Child>} */
async function pairRow(margin, pair, signal) {
  const shown = await Promise.all(pair.map((memory) => call("show", { id: nameOf(memory) }, signal)));
  const key = pair.map(nameOf).join(" ");
  return row(margin, el("div", { class: "pair" }, shown.map(({ record }, i) =>
    docket(`${key}: ${i}`, memoryLink(record, { class: "lead" }),
      [supersedeButton(pair[1 - i], record, "Supersede the other"), editLink(record), moveButton("Retire", record), i === 1 && keepButton(pair)],
      el("div", { class: "sheet" }, recordView(record)),
      quiet(`${label(record.category)} · last changed ${day(record.updated_at)}`)))));
}
