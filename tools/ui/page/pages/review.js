// What waits for the user's judgement: held drafts, conflicts, stale memories, and memories that are alike.

import { el, joined } from "../core/dom.js";
import { count, day, label, percentage } from "../core/format.js";
import { region } from "../core/live.js";
import { call } from "../core/service.js";
import { retireButton, settleButtons } from "../parts/actions.js";
import { changesView } from "../parts/changes.js";
import { entryLink, sessionLink } from "../parts/line.js";
import { empty, heading, quiet, row, section } from "../parts/notes.js";
import { quotes } from "../parts/origin.js";
import { recordView } from "../parts/record.js";
import { memoryLink, titled } from "../parts/text.js";

// Each list shows this many. The next come up as those are dealt with.
const atOnce = 25;

export async function reviewPage({ signal }) {
  const held = await region(signal, () => drafts(signal));
  // Comparing every memory with the others takes a while, so it neither holds up the page nor follows the journal.
  const doubts = el("div", {}, el("p", { class: "footing body quiet", role: "status" }, "Comparing the memories…"));
  const compared = region(signal, async () => doubted(await call("doubts", {}, signal), () => compared.then(({ redraw }) => redraw())), { live: false });
  compared.then(({ element }) => doubts.replaceChildren(element));
  return [heading("Review"), held.element, doubts];
}

function list(title, items, rows, none) {
  return section(title, rows,
    items.length === 0 && empty(...none),
    items.length > atOnce && el("p", { class: "footing body" }, el("span", { class: "total" }, `and ${count(items.length - atOnce, "more", "more")}`)));
}

async function drafts(signal) {
  const { held, conflicts } = await call("review", {}, signal);
  const rows = await Promise.all(held.slice(0, atOnce).map((draft) => draftRow(draft, signal)));
  const lost = await Promise.all(conflicts.slice(0, atOnce).map((conflict) => conflictRow(conflict, signal)));
  return [
    list("Held drafts", held, rows,
      ["No draft waits for you", "When capture is unsure of something that it drew from a conversation, it is held here, and not recalled until you accept it."]),
    conflicts.length > 0 && list("Conflicts", conflicts, lost),
  ];
}

async function conflictRow(conflict, signal) {
  const { category, id, author, record } = conflict;
  const { record: current } = await call("show", { id: `${category}/${id}` }, signal);
  return row(day(conflict.time), el("div", { class: "docket" },
    el("h3", {}, memoryLink(conflict)),
    el("p", { class: "buttons" }, settleButtons(conflict, "conflict")),
    el("div", {},
      el("p", { class: "text reason" }, `This change by ${author.name || author.kind} lost to one that was made at the same time.`),
      el("div", { class: "sheet" }, changesView(current, record)),
      quiet(joined(" · ", [label(category), entryLink(conflict.seq)])))));
}

async function draftRow(draft, signal) {
  const { action, category, id, record } = draft;
  const current = action === "update" && (await call("show", { id: `${category}/${id}` }, signal)).record;
  return row(day(draft.time), el("div", { class: "docket" },
    el("h3", {}, action === "create" ? titled(draft.title) : [`${label(action)}: `, memoryLink(draft)]),
    el("p", { class: "buttons" }, settleButtons(draft)),
    el("div", {},
      el("p", { class: "text reason" }, `Held because ${draft.reason}`),
      record && el("div", { class: "sheet" }, current ? changesView(current, record) : recordView(record)),
      quotes(draft.evidence),
      quiet(joined(" · ", [label(category), draft.session && sessionLink(draft.session), entryLink(draft.seq)])))));
}

function doubted({ stale, similar }, redraw) {
  const docket = (memory, ...more) => el("div", { class: "docket" },
    el("h3", {}, memoryLink(memory, { class: "lead" })), el("p", { class: "buttons" }, retireButton(memory, redraw)), more);
  const drift = ({ path, gone, changed_percent: changed }) =>
    el("p", {}, el("code", {}, path), gone ? " is gone" : ` has changed by ${percentage(changed / 100)}`);
  return [
    list("Stale", stale,
      stale.slice(0, atOnce).map((memory) => row(label(memory.category), docket(memory, el("div", {}, memory.files.map(drift))))),
      ["No memory has outlived its files", "One whose files have gone, or have changed much, is listed here."]),
    list("Alike", similar,
      similar.slice(0, atOnce).map(({ memories, score }) => row(`${percentage(score)} alike`, memories.map((memory) => docket(memory)))),
      ["No two memories are alike", "Two that may repeat or contradict each other are listed here."]),
  ];
}
