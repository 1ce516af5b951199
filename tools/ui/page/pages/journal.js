// The audit timeline: newest first, and live.

import { el } from "../core/dom.js";
import { focusRow } from "../core/focus.js";
import { label, longDay, number } from "../core/format.js";
import { region, whenGrown } from "../core/live.js";
import { go, href } from "../core/route.js";
import { about, call, messageOf } from "../core/service.js";
import { typedSession } from "../core/typed.js";
import { undoSessionButton } from "../parts/actions.js";
import { choice, entry, filters } from "../parts/filters.js";
import { lineRow } from "../parts/line.js";
import { command, empty, failure, footing, heading } from "../parts/notes.js";

// A page that is left open drops its oldest lines past this many. They can be asked for again.
const mostLines = 1000;
// Back looks this far for the line that was left, however many have been entered since.
const mostRestored = 5000;

/** @param {Visit} visit */
export async function journalPage({ query, place, signal }) {
  const session = typedSession(query.session);
  /** @param {Query} changes */
  const change = (changes) => go("journal", { ...query, ...changes });
  const families = [...new Set(about.types.map((type) => type.split(".")[0]))];
  const options = families.flatMap((family) => [
    [family, `Every ${family} event`],
    ...about.types.filter((type) => type.startsWith(`${family}.`)).map((type) => [type, `\u2003${label(type)}`]),
  ]);
  return [
    heading("Journal", filters(
      choice("Event", "type", [["", "Every event"], ...options], query, change),
      entry("By", "actor", "Kind or name", query, change),
      entry("Session", "session", "Its id, or the short form", query, change),
      session && region(signal, () => undoOffer(session, signal), (type) => type.startsWith("memory.")).element,
    )),
    await timeline({ ...query, session }, place, signal),
  ];
}

/**
 * Returns the button that undoes a session if it would undo something, or says what is in its way.
 * @type {(session: string, signal: AbortSignal) => Promise<Child>}
 */
const undoOffer = (session, signal) => call("preview", { name: "undo", session }, signal).then(
  (effects) => effects.length > 0 && undoSessionButton(session),
  (error) => el("details", { class: "quiet" }, el("summary", {}, "This session cannot be undone"), el("p", { class: "text" }, messageOf(error))));

/** @type {(query: Query, place: Place, signal: AbortSignal) => Promise<Child>} */
async function timeline({ type, actor, session }, { extent }, signal) {
  const types = type && [type, ...about.types.filter((name) => name.startsWith(`${type}.`))];
  /** @param {{ after?: number, before?: number }} range */
  const read = (range) => call("timeline", { ...range, filter: { types: types || [], actor, session } }, signal);
  const list = el("div", { class: "timeline" });
  const foot = el("div", {});
  /** @type {WeakMap<Line, HTMLElement>} */
  const rows = new WeakMap();
  /** @param {unknown} error */
  const fail = (error) => foot.replaceChildren(failure(error));
  /** @type {TimelinePage} */
  let { lines, top, next } = { lines: [], top: 0 };

  /** @param {Line} line */
  function rowOf(line) {
    const row = rows.get(line) ?? lineRow(line, { dated: false });
    rows.set(line, row);
    return row;
  }

  // Rows that are there already stay where they are, and so do the focus and the scroll position.
  function draw(last = ending()) {
    const wanted = lines.map(rowOf);
    /** @type {Set<Element>} */
    const keep = new Set(wanted);
    for (const child of [...list.children]) if (!keep.has(child)) child.remove();
    wanted.forEach((element, i) => list.children[i] === element || list.insertBefore(element, list.children[i] ?? null));
    lines.forEach(({ time }, i) => {
      if (i === 0 || longDay(time) !== longDay(lines[i - 1].time)) wanted[i].before(el("h2", { class: "date body" }, longDay(time)));
    });
    foot.replaceChildren(last);
    extent.oldest = lines.at(-1)?.seq;
  }

  function ending() {
    if (lines.length === 0) return nothing(type || actor || session);
    return footing(next
      ? el("button", { type: "button", name: "older", onclick: turnBack }, "Earlier entries")
      : el("span", { class: "total" }, "The journal begins here"));
  }

  async function turnBack() {
    const had = lines.length;
    await older().catch(fail);
    if (lines[had]) focusRow(rowOf(lines[had]));
  }

  // One request looks only so far back, so a rare filter takes several.
  async function older() {
    for (const had = lines.length; next && lines.length === had; ) {
      draw(el("p", { class: "footing body quiet", role: "status" }, `Looking back from entry ${number(next - 1)}…`));
      const page = await read({ before: next });
      lines = lines.concat(page.lines);
      next = page.next;
    }
    draw();
  }

  async function newer() {
    const page = await read({ after: top });
    for (const line of page.lines) rowOf(line).classList.add("fresh");
    top = page.top;
    if (page.next) ({ lines, next } = page); // more came than a page holds: start afresh, without a gap
    else lines = page.lines.concat(lines);
    if (page.lines.length > 0 && lines.length > mostLines) next = lines.splice(mostLines)[0].seq + 1;
    await (lines.length > 0 ? draw() : older());
  }

  // A user who comes back finds the lines that were there before.
  async function open() {
    const { oldest } = extent;
    ({ lines, top, next } = await read({}));
    while (oldest && next && next > oldest && lines.length < mostRestored) await older();
  }

  const first = open();
  const opened = first.then(() => (lines.length > 0 ? draw() : older())).catch(fail);
  whenGrown(signal, () => opened.then(newer).catch(fail));
  await first;
  return [list, foot];
}

/** @param {string | undefined} filtered */
function nothing(filtered) {
  if (filtered) {
    return empty("No entry matches", "One that does will appear here as it is written.", el("a", { class: "button", href: href("journal") }, "Show every entry"));
  }
  return empty("No entries yet", "Every change to this project’s memory is entered here as it happens, with who made it and why. Try:",
    command(`daybook save -c preference "Write commit subjects in the imperative"`));
}
