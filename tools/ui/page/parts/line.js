// Sets an event as a line of the journal.

import { el, joined } from "../core/dom.js";
import { keyed } from "../core/focus.js";
import { clock, day, label, number, short, words } from "../core/format.js";
import { entryHref, href } from "../core/route.js";
import { quiet, row } from "./notes.js";
import { memoryLink, reasonOf, titled } from "./text.js";

const inks = Object.entries({
  green: ["created", "confirmed", "kept", "restored", "unarchived", "completed", "approved"],
  red: ["retired", "rejected", "erased", "failed", "quarantined", "parked", "interrupted"],
  blue: ["updated", "archived", "changed", "started", "cued"],
  amber: ["held", "disputed", "withdrawn", "repaired"],
});

/**
 * Returns the colour in which an event type, or the status of that name, is written.
 * @param {string} type
 */
export const ink = (type) => inks.find(([, names]) => names.includes(type.replace(/.*\./, "")))?.[0] ?? "plain";

/** @param {Line} line */
export function happening({ type, actor, rule }) {
  if (type === "memory.created" && actor.kind === "file") return "Adopted";
  return label(rule === "superseded" ? rule : type.replace(/^memory\./, ""));
}

/** @param {Actor} actor */
export function actorLink({ kind, name }) {
  return el("a", { href: href("journal", { actor: name ? `${kind}:${name}` : kind }) }, name && kind !== "user" ? `${name} (${kind})` : name || kind);
}

/** @param {string} session */
export const sessionLink = (session) => el("a", { href: href("journal", { session }) }, `session ${short(session)}`);

/** @param {number} seq */
export const entryLink = (seq) => el("a", { href: entryHref(seq) }, `entry ${number(seq)}`);

/**
 * Describes the commit that a change was adopted from.
 * @param {Origin} origin
 */
export const commitOf = ({ commit = "", commit_author: author, subject }) =>
  ["commit ", el("code", {}, short(commit)), author && [" by ", el("bdi", {}, author)], subject && [": ", el("bdi", {}, subject)]];

/**
 * Says who is behind an event, and what led to it.
 * @param {Line} line
 */
export function attribution(line) {
  const session = line.author?.session ?? line.actor.session;
  return joined(" · ", [
    line.author ? [actorLink(line.author), ", through ", actorLink(line.actor)] : actorLink(line.actor),
    line.via && `pulled from ${line.via}`,
    session && sessionLink(session),
    line.committed && commitOf(line),
    line.other && [line.type === "memory.retired" ? "superseded by " : "with ", el("a", { href: href(`memory/${line.other}`) }, line.other)],
    line.rule && `rule ${words(line.rule)}`,
    !line.via && line.cause_seq && ["caused by ", entryLink(line.cause_seq)], // a teammate's journal has other numbers
    line.redacted && "a secret was redacted",
  ]);
}

/** @param {Line} line */
export const subject = ({ category = "", memory, title = "" }) => (memory ? memoryLink({ category, id: memory, title }) : titled(title));

/**
 * Returns the row of an event. One that is not dated stands under a heading that gives its day.
 * @type {(line: Line, options?: { dated?: boolean, named?: boolean }, ...more: Child[]) => HTMLElement}
 */
export function lineRow(line, { dated = true, named = true } = {}, ...more) {
  const element = row(
    el("time", { datetime: line.time }, dated && [day(line.time), " ", el("br", {})], clock(line.time)),
    el("div", { class: "posting" },
      el("a", { class: `lead happening ${ink(line.type)}`, href: entryHref(line.seq) }, happening(line)),
      el("div", {},
        named && line.title && el("p", { class: "subject" }, subject(line)),
        line.reason && el("p", { class: "text reason" }, reasonOf(line.reason)),
        quiet(attribution(line)),
        more),
      el("span", { class: "folio" }, number(line.seq))),
  );
  element.dataset.type = line.type;
  return keyed(line.seq, element);
}
