// Sets an event as a line of the journal.

import { el, joined } from "../core/dom.js";
import { clock, day, label, number, short, words } from "../core/format.js";
import { entryHref, href } from "../core/route.js";
import { quiet, row } from "./notes.js";
import { memoryLink, titled } from "./text.js";

const inks = {
  green: ["created", "restored", "unarchived", "completed", "approved"],
  red: ["retired", "rejected", "erased", "failed", "quarantined", "parked", "interrupted"],
  blue: ["updated", "archived", "changed", "started", "cued"],
  amber: ["held", "repaired"],
};

/** Returns the colour in which an event type, or the status of that name, is written. */
export const ink = (type) => Object.keys(inks).find((name) => inks[name].includes(type.split(".").at(-1))) ?? "plain";

export const happening = (type) => label(type.replace(/^memory\./, ""));

export function actorLink({ kind, name }) {
  return el("a", { href: href("journal", { actor: name ? `${kind}:${name}` : kind }) }, name && kind !== "user" ? `${name} (${kind})` : name || kind);
}

export const sessionLink = (session) => el("a", { href: href("journal", { session }) }, `session ${short(session)}`);

export const entryLink = (seq) => el("a", { href: entryHref(seq) }, `entry ${number(seq)}`);

/** Says who is behind an event, and what led to it. */
export function attribution(line) {
  const session = line.author?.session ?? line.actor.session;
  return joined(" · ", [
    line.author ? [actorLink(line.author), ", through ", actorLink(line.actor)] : actorLink(line.actor),
    session && sessionLink(session),
    line.rule && `rule ${words(line.rule)}`,
    line.cause_seq && ["caused by ", entryLink(line.cause_seq)],
    line.redacted && "a secret was redacted",
  ]);
}

export const subject = ({ category, memory, title }) => (memory ? memoryLink({ category, id: memory, title }) : titled(title));

/** Returns the row of an event. One that is not dated stands under a heading that gives its day. */
export function lineRow(line, { dated = true, named = true } = {}, ...more) {
  const element = row(
    el("time", { datetime: line.time }, dated && [day(line.time), " ", el("br", {})], clock(line.time)),
    el("div", { class: "posting" },
      el("a", { class: `lead happening ${ink(line.type)}`, href: entryHref(line.seq) }, happening(line.type)),
      el("div", {},
        named && line.title && el("p", { class: "subject" }, subject(line)),
        line.reason && el("p", { class: "text reason" }, line.reason),
        quiet(attribution(line)),
        more),
      el("span", { class: "folio" }, number(line.seq))),
  );
  element.dataset.type = line.type;
  return element;
}
