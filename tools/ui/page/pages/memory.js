// One memory: what it says, where it came from, and how it has changed.

import { el, joined } from "../core/dom.js";
import { label, moment } from "../core/format.js";
import { region } from "../core/live.js";
import { href, memoryHref } from "../core/route.js";
import { call } from "../core/service.js";
import { moveButtons, undoButton } from "../parts/actions.js";
import { changesView } from "../parts/changes.js";
import { lineRow } from "../parts/line.js";
import { heading, quiet, row, section, statusStamp } from "../parts/notes.js";
import { originRow, quotes } from "../parts/origin.js";
import { pastNotice } from "../parts/past.js";
import { recordView } from "../parts/record.js";
import { titled } from "../parts/text.js";

export async function memoryPage({ id, query, signal }) {
  let pages = 1; // of revisions
  const { element, redraw } = await region(signal, async () => {
    const [shown, log, { revisions: sources }] = await Promise.all([
      call("show", { id, at: query.at }, signal),
      revisions(id, pages, signal),
      call("why", { id }, signal),
    ]);
    const evidence = new Map(sources.slice(1).map((source) => [source.seq, source.evidence]));
    return [
      title(shown, query.at),
      recordView(shown.record),
      shown.cues && row("Cues", shown.cues.map((cue) => el("p", { class: "text" }, cue))),
      sources.length > 0 && originRow(sources[0]),
      !query.at && row("Kept in", shown.path ? el("code", {}, shown.path) : "The journal only: its file has been cleaned away."),
      section("History",
        el("div", { class: "history" }, log.revisions.map((revision) => revisionRow(revision, evidence.get(revision.seq)))),
        log.next && el("p", { class: "footing body" }, el("button", { type: "button", name: "older", onclick: more }, "Earlier revisions"))),
    ];
  });
  function more() {
    pages++;
    redraw();
  }
  return element;
}

async function revisions(id, pages, signal, before = 0) {
  const log = await call("revisions", { id, before }, signal);
  if (pages === 1 || !log.next) return log;
  const rest = await revisions(id, pages - 1, signal, log.next);
  return { revisions: [...log.revisions, ...rest.revisions], next: rest.next };
}

function title({ record, revision }, at) {
  const { category, id, record_status: status } = record;
  const left = record.retired_at ?? record.archived_at;
  return heading(titled(record.title),
    el("div", { class: "standing" },
      statusStamp(status),
      quiet(joined(" · ", [el("a", { href: href("memories", { category, at }) }, label(category)), el("code", {}, id), `revision ${revision}`])),
      !at && el("p", { class: "buttons" }, moveButtons(record, revision))),
    left && el("p", { class: "text reason" }, `${label(status)} ${moment(left)}: `, record.retired_reason ?? record.archived_reason),
    at && pastNotice(at, memoryHref(category, id)));
}

function revisionRow(revision, evidence = []) {
  const { record, previous, category, memory, seq } = revision;
  return lineRow(revision, { named: false },
    record ? previous && changesView(previous, record) : quiet("The text of this revision has been erased."),
    quotes(evidence),
    record && el("p", { class: "quiet links" },
      el("a", { href: memoryHref(category, memory, { at: seq }) }, `Read revision ${revision.number}`), undoButton(revision)));
}
