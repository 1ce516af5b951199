// What waits for the user's judgement: held drafts and conflicts, and then the memories that are in doubt.

import { el, joined } from "../core/dom.js";
import { count, day, label } from "../core/format.js";
import { region } from "../core/live.js";
import { entryHref } from "../core/route.js";
import { call, messageOf } from "../core/service.js";
import { acceptButton, rejectButton, settleAllButtons } from "../parts/actions.js";
import { changesView } from "../parts/changes.js";
import { docket, dockets } from "../parts/docket.js";
import { effectsOf, effectView } from "../parts/effects.js";
import { entryLink, sessionLink } from "../parts/line.js";
import { empty, heading, quiet, row } from "../parts/notes.js";
import { quotes } from "../parts/origin.js";
import { recordView } from "../parts/record.js";
import { memoryLink, titled } from "../parts/text.js";
import { doubtsView } from "./doubts.js";

// What accepting a draft would do, as its heading and its button say it.
const outcomes = new Map(Object.entries({
  "memory.created": ["New: ", "Accept"],
  "memory.updated": ["Overwrites: ", "Accept and overwrite"],
  "memory.retired": ["Retires: ", "Accept and retire"],
  "memory.duplicate": ["Already saved: ", "Accept"],
}));

/** @param {Visit} visit */
export async function reviewPage({ place, signal }) {
  const waiting = region(signal, async () => {
    const { held, conflicts } = await call("review", {}, signal);
    const none = empty("No draft waits for you",
      "When capture is unsure of something that it drew from a conversation, it is held here, and not recalled until you accept it.");
    return Promise.all([
      dockets({ title: "Many to retire", items: batchesOf(held), rowOf: batchRow }, place, redraw),
      dockets({ title: "Held drafts", items: held, rowOf: (draft) => draftRow(draft, signal), none }, place, redraw),
      dockets({ title: "Conflicts", items: conflicts, rowOf: (conflict) => conflictRow(conflict, signal) }, place, redraw),
    ]);
  }, (type) => type.startsWith("memory.") || type === "config.changed");
  /** @returns {Promise<void>} */
  const redraw = () => waiting.redraw();
  return [heading("Review"), await waiting.ready, await doubtsView(place, signal)];
}

/**
 * Groups the drafts that would retire memories for one reason, as when a commit has removed many files.
 * @param {HeldDraft[]} held
 */
const batchesOf = (held) =>
  [...Map.groupBy(held.filter(({ action, refusal }) => action === "retire" && !refusal), ({ reason }) => reason).values()]
    .filter((batch) => batch.length > 1);

/** @param {HeldDraft[]} drafts */
function batchRow(drafts) {
  const [{ seq, time, reason }] = drafts;
  return row(day(time), docket(`batch ${reason}`, el("a", { class: "lead", href: entryHref(seq) }, count(drafts.length, "memory", "memories")),
    settleAllButtons(drafts),
    el("p", { class: "text reason" }, `Held because ${reason}`),
    quiet("Each is also among the drafts below.")));
}

/**
 * Returns what accepting a draft or a conflict would do, or else why it cannot be accepted.
 * @type {(seq: number, signal: AbortSignal) => Promise<{ effects: Effect[], refusal?: Child }>}
 */
const foresee = (seq, signal) => effectsOf("settle", { seq, accept: true }, signal).then(
  (effects) => ({ effects }),
  (error) => ({ effects: [], refusal: el("p", { class: "problem" }, `It cannot be accepted: ${messageOf(error)}`) }));

/** @type {(draft: HeldDraft, signal: AbortSignal) => Promise<Child>} */
async function draftRow(draft, signal) {
  const { seq, record } = draft;
  const { effects, refusal } = await foresee(seq, signal);
  const first = effects.at(0);
  const superseding = effects.some(({ rule }) => rule === "superseded");
  const [prefix, accept] = outcomes.get(first?.type ?? "") ?? ["", "Accept"];
  const title = first?.before ? memoryLink(first, { class: "lead" }) : el("a", { class: "lead", href: entryHref(seq) }, titled(draft.title));
  return row(day(draft.time), docket(seq, [el("span", { class: "outcome" }, prefix), title],
    [
      !refusal && acceptButton(seq, superseding ? "Accept and supersede" : accept, "The draft takes effect, in your name."),
      rejectButton(draft, "The draft about ", " is dropped, and no memory changes."),
    ],
    el("p", { class: "text reason" }, `Held because ${draft.reason}`),
    refusal,
    record && !first?.before && el("div", { class: "sheet" }, recordView(record)),
    effects.filter(({ before }) => before).map(effectView),
    quotes(draft.evidence),
    quiet(joined(" · ", [label(draft.category), draft.session && sessionLink(draft.session), entryLink(seq)]))));
}

/** @type {(conflict: Conflict, signal: AbortSignal) => Promise<Child>} */
async function conflictRow(conflict, signal) {
  const { seq, category, id, author, record } = conflict;
  const [{ refusal }, { record: current }] = await Promise.all([foresee(seq, signal), call("show", { id: `${category}/${id}` }, signal)]);
  return row(day(conflict.time), docket(seq, memoryLink(conflict, { class: "lead" }),
    [
      !refusal && acceptButton(seq, "Accept", "This change replaces the one that won, for the whole team."),
      rejectButton(conflict, "", " stays as it is, and the conflict is closed for the whole team."),
    ],
    el("p", { class: "text reason" }, `This change by ${author.name || author.kind} lost to one that was made at the same time.`),
    refusal,
    el("div", { class: "sheet" }, changesView(current, record)),
    quiet(joined(" · ", [label(category), entryLink(seq)]))));
}
