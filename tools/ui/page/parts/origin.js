// Says where a revision of a memory came from.

import { el, joined } from "../core/dom.js";
import { moment, short } from "../core/format.js";
import { actorLink, sessionLink } from "./line.js";
import { quiet, row } from "./notes.js";

export const quotes = (evidence) => evidence.map((quote) => el("blockquote", { class: "text" }, quote));

/** Returns the branch and commit on which something was written, or nothing if neither is known. */
export const checkout = ({ branch, commit }) => joined(" at ", [branch, commit].map((name) => name && el("code", {}, short(name))));

/** Returns the row for the revision with which a memory began. */
export function originRow(source) {
  const { author, time, session, branch, commit, drafter, model, transcript, evidence } = source;
  return row("Came from",
    el("p", {}, joined(", ", [actorLink(author), session && ["in ", sessionLink(session)], (branch || commit) && ["on ", checkout(source)], moment(time)])),
    quotes(evidence),
    drafter && quiet(`Drafted by ${drafter}`, model && ` (${model})`, transcript && [" from ", el("code", {}, transcript)]));
}
