// The pieces that every page is set in: rows with a margin, headings, stamps and notes.

import { el } from "../core/dom.js";
import { words } from "../core/format.js";

/** Returns a ruled line of the book: a note in the margin, and the rest beside it. */
export const row = (margin, ...content) =>
  el("div", { class: "row" }, el("div", { class: "margin" }, margin), el("div", { class: "body" }, content));

export const heading = (title, ...below) => el("header", { class: "heading body" }, el("h1", {}, title), below);

export const section = (title, ...content) => el("section", {}, el("h2", { class: "body" }, title), content);

export const quiet = (...content) => el("p", { class: "quiet" }, content);

/** Returns a rubber stamp. Its ink is "red", "green", "amber" or "blue". */
export const stamp = (text, ink) => el("span", { class: `stamp ${ink}` }, words(text));

export const statusStamp = (status) => status !== "active" && stamp(status, status === "retired" ? "red" : "blue");

/** Says why there is nothing to show, and what would change that. */
export const empty = (title, advice, ...more) =>
  el("div", { class: "empty body" }, el("h2", {}, title), el("p", {}, advice), more);

export const command = (text) => el("pre", { class: "command" }, text);

export const failure = (error) =>
  el("div", { class: "empty failed body", role: "alert" }, el("h2", {}, "This cannot be shown"), el("p", {}, error.message));
