// One memory: what it says, where it came from, and how it has changed.

import { el, joined } from "../core/dom.js";
import { label, moment } from "../core/format.js";
import { region, whenGrown } from "../core/live.js";
import { href, memoryHref, nameOf } from "../core/route.js";
import { call, readOnly } from "../core/service.js";
import { typedPoint } from "../core/typed.js";
import { confirmButton, editLink, moveButtons, undoButton } from "../parts/actions.js";
import { changesView } from "../parts/changes.js";
import { lineRow } from "../parts/line.js";
import { footing, heading, quiet, row, section, stamp, statusStamp } from "../parts/notes.js";
import { changeLog, datesRow, drift, originRow, quotes, successionRows } from "../parts/origin.js";
import { pastNotice } from "../parts/past.js";
import { recordView } from "../parts/record.js";
import { reasonOf, titled } from "../parts/text.js";

/** @param {Visit} visit */
export async function memoryPage({ id, query: { at }, place: { extent }, signal }) {
  /** @param {string} type */
  const concern = (type) => !at && type.startsWith("memory.");
  /** @type {FileChange[]} */
  let stale = [];
  const page = region(signal, async () => {
    const [shown, log, { revisions: sources }] = await Promise.all([
      call("show", { id, ...typedPoint(at) }, signal),
      revisions(id, extent.pages ?? 1, signal),
      call("why", { id }, signal),
    ]);
    const { record } = shown;
    const evidence = new Map(sources.slice(1).map((source) => [source.seq, source.evidence]));
    return [
      title(shown, at),
      stale.length > 0 && el("div", { class: "record stale" }, row(stamp("stale", "amber"), drift(stale))),
      el("div", { class: "succession" }, successionRows(shown)),
      recordView(record),
      shown.cues && row("Cues", shown.cues.map((cue) => el("p", { class: "text" }, cue))),
      datesRow(shown),
      sources.length > 0 && originRow(sources[0]),
      !at && row("Kept in", shown.path ? el("code", {}, shown.path) : "The journal only: its file has been cleaned away."),
      section("History",
        el("div", { class: "history" }, log.revisions.map((revision) => revisionRow(revision, evidence.get(revision.seq) ?? [], !at))),
        log.next && footing(el("button", { type: "button", name: "older", onclick: more }, "Earlier revisions"))),
      changeLog(record),
    ];
  }, concern);

  // Looking at the files takes a while in a large store, so it does not hold up the page.
  async function checkFiles() {
    const found = await call("staleness", { id }, signal).catch(() => stale); // The page itself reports a failure.
    if (found.length + stale.length === 0) return;
    stale = found;
    await page.redraw();
  }
  function more() {
    extent.pages = (extent.pages ?? 1) + 1;
    page.redraw();
  }
  await page.ready;
  if (!at) checkFiles();
  whenGrown(signal, checkFiles, concern);
  return page.element;
}

/** @type {(id: string, pages: number, signal: AbortSignal, before?: number) => Promise<RevisionLog>} */
async function revisions(id, pages, signal, before = 0) {
  const log = await call("revisions", { id, before }, signal);
  if (pages === 1 || !log.next) return log;
  const rest = await revisions(id, pages - 1, signal, log.next);
  return { revisions: [...log.revisions, ...rest.revisions], next: rest.next };
}

/** @type {(shown: Shown, at?: string) => Child} */
function title({ record, revision, path }, at) {
  const { category, id, record_status: status } = record;
  const left = record.retired_at ?? record.archived_at;
  return heading(titled(record.title),
    el("div", { class: "standing" },
      statusStamp(status),
      quiet(joined(" · ", [el("a", { href: href("memories", { category, at }) }, label(category)), el("code", {}, id), `revision ${revision}`])),
      !at && el("p", { class: "buttons" },
        path && editLink(record),
        status === "active" && !readOnly && [confirmButton(record), el("a", { class: "button", href: href(`supersede/${nameOf(record)}`) }, "Supersede")],
        moveButtons(record))),
    left && el("p", { class: "text reason" }, `${label(status)} ${moment(left)}: `, reasonOf(record.retired_reason ?? record.archived_reason ?? "")),
    at && pastNotice(at, memoryHref(record)));
}

/** @type {(revision: Revision, evidence: string[], present: boolean) => Child} */
function revisionRow(revision, evidence, present) {
  const { record, previous, category = "", memory: id, seq } = revision;
  return lineRow(revision, { named: false },
    record ? previous && changesView(previous, record) : quiet("The text of this revision has been erased."),
    quotes(evidence),
    record && el("p", { class: "quiet links" },
      el("a", { href: memoryHref({ category, id }, seq) }, `Read revision ${revision.number}`), present && undoButton(revision)));
}
