// Says where a memory came from, and how it has aged.

import { el, joined } from "../core/dom.js";
import { clock, day, moment, short } from "../core/format.js";
import { labelOf, linesOf } from "./fields.js";
import { actorLink, commitOf, sessionLink } from "./line.js";
import { quiet, row, section } from "./notes.js";
import { memoryLink, reasonOf } from "./text.js";

/** @param {string[]} evidence */
export const quotes = (evidence) => evidence.map((quote) => el("blockquote", { class: "text" }, quote));

/**
 * Returns the branch and commit on which something was written, or nothing if neither is known.
 * @param {Origin} origin
 */
export const checkout = ({ branch, commit }) => joined(" at ", [branch, commit].map((name) => name && el("code", {}, short(name))));

/**
 * Returns the row for the revision with which a memory began.
 * @param {Source} source
 */
export function originRow(source) {
  const { author, time, session, branch, commit, drafter, model, transcript, evidence } = source;
  const when = { file: "adopted ", import: "imported " }[author.kind];
  return row("Came from",
    el("p", {}, joined(", ", [actorLink(author), session && ["in ", sessionLink(session)], (branch || commit) && ["on ", checkout(source)], [when, moment(time)]])),
    source.subject && quiet("From ", commitOf(source)),
    quotes(evidence),
    drafter && quiet(`Drafted by ${drafter}`, model && ` (${model})`, transcript && [" from ", el("code", {}, transcript)]));
}

/**
 * Returns the row for a record's own dates, which may be from long before the journal had it.
 * @param {Shown} shown
 */
export const datesRow = ({ record: { created_at: created, updated_at: updated }, confirmed }) =>
  row("Dates", el("p", { class: "dates" }, joined(", ", [
    created ? `Written ${moment(created)}` : "Undated",
    updated && updated !== created && `last changed ${moment(updated)}`,
    confirmed && `found to hold ${moment(confirmed)}`,
  ])));

/**
 * Returns the rows for the memory that replaced this one, and for those that it replaced.
 * @param {Shown} shown
 */
export function successionRows({ superseded_by: successor, supersedes }) {
  /** @param {Supersession} other */
  const link = (other) => el("p", {}, memoryLink(other), ", since ", day(other.time));
  return [successor && row("Superseded by", link(successor)), supersedes && row("Supersedes", supersedes.map(link))];
}

/**
 * Returns the history that a record carries itself, newest first.
 * @param {MemoryRecord} record
 */
export const changeLog = ({ changes = [] }) =>
  changes.length > 0 && section("The record’s change log", el("div", { class: "log" }, changes.toReversed().map(loggedRow)));

/** @param {LoggedChange} change */
function loggedRow({ date, summary, field, old_value: was, new_value: now }) {
  const [before, after] = [was, now].map((value) => linesOf(value).join("; "));
  return row(joined(" ", [...new Set([day(date), clock(date)])]),
    el("p", { class: "text" }, field && summary === `${field} changed` ? `${labelOf(field.replace("content.", ""))} changed` : reasonOf(summary)),
    (before || after) && el("p", { class: "quiet text" }, joined(" ", [before && el("del", {}, before), after && el("ins", {}, after)])));
}

/**
 * Says what has become of a stale memory's files.
 * @param {FileChange[]} files
 */
export const drift = (files) =>
  files.map(({ path, gone, changed_percent: changed }) => el("p", {}, el("code", {}, path), gone ? " is gone" : ` has changed by ${changed}%`));
