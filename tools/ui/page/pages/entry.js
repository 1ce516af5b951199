// One event of the journal, with what led to it and what came of it.

import { el } from "../core/dom.js";
import { moment, number } from "../core/format.js";
import { region } from "../core/live.js";
import { href } from "../core/route.js";
import { call } from "../core/service.js";
import { typedNumber } from "../core/typed.js";
import { undoButton } from "../parts/actions.js";
import { changesView } from "../parts/changes.js";
import { attribution, happening, ink, lineRow, subject } from "../parts/line.js";
import { heading, quiet, row, section, stamp } from "../parts/notes.js";
import { checkout, quotes } from "../parts/origin.js";
import { recordView } from "../parts/record.js";

/** @param {Visit} visit */
export async function entryPage({ id, signal }) {
  const seq = typedNumber(id);
  if (seq === undefined) throw new Error(`“${id}” is not the number of an entry. The journal lists them.`);
  return region(signal, async () => draw(await call("entry", { seq }, signal))).ready;
}

/** @param {EntryDetail} entry */
function draw(entry) {
  const { seq, record, previous, causes, effects } = entry;
  const changes = record && previous && changesView(previous, record);
  /** @type {(title: string, list: Line[]) => Child} */
  const lines = (title, list) => list.length > 0 && section(title, list.map((line) => lineRow(line)));
  return [
    heading(`Entry ${number(seq)}`, el("div", { class: "standing" },
      stamp(happening(entry), ink(entry.type)),
      quiet(moment(entry.time)),
      el("p", { class: "buttons" },
        undoButton(entry),
        el("a", { class: "button", href: href("memories", { at: seq }) }, "The store as of this entry")))),
    el("div", { class: "record" },
      entry.erased && row(stamp("erased", "red"), "The text of this entry has been erased. Who wrote it, and when, remains."),
      entry.category && row("Memory", el("p", { class: "gist" }, subject(entry))),
      row("By", attribution(entry)),
      entry.reason && !entry.run && row("Reason", el("p", { class: "text" }, entry.reason)),
      (entry.branch || entry.commit) && row("Written on", checkout(entry)),
      entry.run && runRows(entry.run),
      entry.evidence && row("Evidence", quotes(entry.evidence)),
      changes && row("Change", changes),
      row("Event id", el("code", {}, entry.id))),
    lines("What led to it", causes),
    lines("What came of it", effects),
    record && section("The record in this entry", recordView(record)),
  ];
}

/** @param {AgentRun} run */
const runRows = ({ agent, task, message, tools }) =>
  Object.entries({ Agent: agent, Task: task, Message: message, Tools: tools?.join(", ") })
    .map(([name, text]) => text && row(name, el("p", { class: "text" }, text)));
