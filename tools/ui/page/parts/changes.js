// Shows what a revision changed, as a bookkeeper corrects an entry: struck through, and written beside.

import { diff, diffWords } from "../core/diff.js";
import { el } from "../core/dom.js";
import { allFields } from "./fields.js";

const tags = /** @type {const} */ ({ same: "span", removed: "del", added: "ins" });

/** @type {(before: string, after: string) => Child} */
function corrected(before, after) {
  const [was, now] = [before, after].map((text) => text && `${text} `); // so that the last word is like any other
  return diffWords(was, now).map(({ change, items }) => {
    const text = items.join("");
    const marked = text.trimEnd() || text; // the space after a word is no part of the correction
    return [el(tags[change], {}, marked), text.slice(marked.length)];
  });
}

/**
 * A line that was removed where another was added is taken to have been reworded.
 * @type {(before: string[], after: string[]) => Child[]}
 */
function correctedLines(before, after) {
  const runs = diff(before, after);
  return runs.flatMap(/** @returns {Child[]} */ ({ change, items }, i) => {
    if (change !== "removed") return items.map((text) => el(tags[change], {}, text));
    const added = runs[i + 1]?.change === "added" ? runs[i + 1].items : [];
    return items.map((text) => corrected(text, added.shift() ?? ""));
  });
}

/**
 * Returns the fields that differ between two records of one category, or false if none does.
 * @type {(before: MemoryRecord, after: MemoryRecord) => HTMLElement | false}
 */
export function changesView(before, after) {
  const old = allFields(before);
  const changed = allFields(after)
    .map((field, i) => ({ ...field, was: old[i].lines }))
    .filter(({ was, lines }) => was.length !== lines.length || was.some((text, i) => text !== lines[i]));
  return changed.length > 0 && el("dl", { class: "changes" }, changed.map(({ label, was, lines }) => [
    el("dt", {}, label),
    el("dd", {}, correctedLines(was, lines).map((line) => el("p", { class: "text" }, line))),
  ]));
}
