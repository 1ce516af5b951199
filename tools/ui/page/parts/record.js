// Sets a record for reading.

import { el, joined } from "../core/dom.js";
import { percentage, words } from "../core/format.js";
import { href } from "../core/route.js";
import { contentFields, topics } from "./fields.js";
import { row } from "./notes.js";
import { prose } from "./text.js";

/** @param {import("./fields.js").Field} field */
function value({ name, role, list, lines }) {
  if (!list) return el("p", { class: `text ${role}` }, prose(lines[0]));
  return el(name === "steps" ? "ol" : "ul", { class: name }, lines.map((text) => el("li", { class: "text" }, prose(text))));
}

/** @type {(name: string, text: string) => HTMLElement} */
const mark = (name, text) => el("span", { class: "mark" }, el("span", { class: "quiet" }, name), " ", words(text));

/** @type {(tags: string[], query?: Query) => Child} */
export const tagLinks = (tags, query) => tags.map((tag) => el("a", { class: "tag", href: href("memories", { ...query, tag }) }, tag));

/** @param {MemoryRecord} record */
export function recordView(record) {
  const fields = contentFields(record).filter((field) => field.lines.length > 0);
  const marks = fields.filter((field) => field.role === "mark").map((field) => mark(field.label, field.lines[0]));
  if (record.confidence !== undefined) marks.push(mark("Confidence", percentage(record.confidence)));
  const files = record.related_files ?? [];
  const tags = topics(record);
  return el("div", { class: "record" },
    fields.filter((field) => field.role !== "mark").map((field) => row(field.label, value(field))),
    marks.length > 0 && row("Noted", el("p", { class: "marks" }, marks)),
    files.length > 0 && row("Files", joined(", ", files.map((file) => el("code", {}, file)))),
    tags.length > 0 && row("Tags", el("p", { class: "marks" }, tagLinks(tags))),
  );
}
