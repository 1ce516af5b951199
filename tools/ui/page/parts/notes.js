// The pieces that every page is set in: rows with a margin, headings, stamps and notes.

import { el } from "../core/dom.js";
import { words } from "../core/format.js";
import { messageOf } from "../core/service.js";

/**
 * Returns a ruled line of the book: a note in the margin, and the rest beside it.
 * @type {(margin: Child, ...content: Child[]) => HTMLElement}
 */
export const row = (margin, ...content) =>
  el("div", { class: "row" }, el("div", { class: "margin" }, margin), el("div", { class: "body" }, content));

/** @type {(title: Child, ...below: Child[]) => HTMLElement} */
export const heading = (title, ...below) => el("header", { class: "heading body" }, el("h1", {}, title), below);

/** @type {(title: Child, ...content: Child[]) => HTMLElement} */
export const section = (title, ...content) => el("section", {}, el("h2", { class: "body" }, title), content);

/** @param {...Child} content */
export const quiet = (...content) => el("p", { class: "quiet" }, content);

/** @param {...Child} content */
export const footing = (...content) => el("p", { class: "footing body" }, content);

/**
 * Returns a rubber stamp. Its ink is "red", "green", "amber" or "blue".
 * @type {(text: string, ink: string) => HTMLElement}
 */
export const stamp = (text, ink) => el("span", { class: `stamp ${ink}` }, words(text));

/** @param {Status} status */
export const statusStamp = (status) => status !== "active" && stamp(status, status === "retired" ? "red" : "blue");

/**
 * Says why there is nothing to show, and what would change that.
 * @type {(title: string, advice: string, ...more: Child[]) => HTMLElement}
 */
export const empty = (title, advice, ...more) =>
  el("div", { class: "empty body" }, el("h2", {}, title), el("p", {}, advice), more);

/** @param {string} text */
export const command = (text) => el("pre", { class: "command" }, text);

/** @param {unknown} error */
export const failure = (error) =>
  el("div", { class: "empty failed body", role: "alert" },
    el("h2", {}, "This cannot be shown"),
    el("p", {}, messageOf(error)),
    el("button", { type: "button", onclick: () => location.reload() }, "Try again"));
