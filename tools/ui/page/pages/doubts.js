// The part of Review about saved memories that may be wrong: stale ones, and ones that are alike.

import { el } from "../core/dom.js";
import { day, label, percentage } from "../core/format.js";
import { region } from "../core/live.js";
import { nameOf } from "../core/route.js";
import { call } from "../core/service.js";
import { moveButton } from "../parts/actions.js";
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
    const { stale, similar } = await call("doubts", {}, signal);
    return Promise.all([
      dockets({
        title: "Stale", items: stale, rowOf: staleRow,
        none: empty("No memory has outlived its files", "One whose files have gone, or have changed much, is listed here."),
      }, place, redraw),
      dockets({
        title: "Alike", items: similar, rowOf: (pair) => pairRow(pair, signal),
        none: empty("No two memories are alike", "Two that may repeat or contradict each other are listed here."),
      }, place, redraw),
    ]);
  }, (type) => type.startsWith("memory.") && !harmless.includes(type));
  /** @returns {Promise<void>} */
  const redraw = () => doubts.redraw();
  doubts.element.append(el("p", { class: "footing body quiet", role: "status" }, "Comparing the memories…"));
  return place.scroll === undefined ? doubts.element : doubts.ready;
}

/** @param {StaleMemory} memory */
const staleRow = (memory) =>
  row(label(memory.category), docket(`stale ${nameOf(memory)}`, memoryLink(memory, { class: "lead" }), moveButton("Retire", memory), drift(memory.files)));

/** @type {(pair: SimilarPair, signal: AbortSignal) => Promise<Child>} */
async function pairRow({ memories, score }, signal) {
  const shown = await Promise.all(memories.map((memory) => call("show", { id: nameOf(memory) }, signal)));
  const pair = memories.map(nameOf).join(" ");
  return row(`${percentage(score)} alike`, el("div", { class: "pair" }, shown.map(({ record }) =>
    docket(`${pair}: ${nameOf(record)}`, memoryLink(record, { class: "lead" }), moveButton("Retire", record),
      el("div", { class: "sheet" }, recordView(record)),
      quiet(`${label(record.category)} · last changed ${day(record.updated_at)}`)))));
}
