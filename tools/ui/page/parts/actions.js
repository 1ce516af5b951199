// The changes that the user can make with a button.

import { el } from "../core/dom.js";
import { count, number, short } from "../core/format.js";
import { href, nameOf } from "../core/route.js";
import { call, readOnly } from "../core/service.js";
import { Draft } from "../form/draft.js";
import { actionButton } from "./confirm.js";
import { effectsOf } from "./effects.js";
import { tell } from "./slip.js";
import { titled } from "./text.js";

/** @param {Named} memory */
export function editLink(memory) {
  const begun = new Draft(nameOf(memory)).typings.length > 0;
  return !readOnly && el("a", { class: "button", href: href(`edit/${nameOf(memory)}`) }, begun ? "Edit (unsaved)" : "Edit");
}

const movesFrom = { active: ["Retire", "Archive"], retired: ["Restore"], archived: ["Unarchive"] };

/** @type {(verb: string, memory: Named) => Child} */
export function moveButton(verb, memory) {
  const request = { type: `memory.${verb.toLowerCase()}d`, id: nameOf(memory) };
  return actionButton({
    verb,
    foresee: () => effectsOf("move", request),
    async perform(reason, [{ revision }]) {
      const { seq } = await call("move", { ...request, revision, reason });
      tell(`${verb}d.`, seq);
    },
  });
}

/**
 * Returns the changes of status that are open to a record.
 * @param {MemoryRecord} record
 */
export const moveButtons = (record) => movesFrom[record.record_status].map((verb) => moveButton(verb, record));

/** @param {Named} memory */
export const confirmButton = (memory) => actionButton({
  verb: "Still holds",
  foresee: () => effectsOf("confirm", { id: nameOf(memory) }),
  async perform(reason, [{ revision }]) {
    const { seq } = await call("confirm", { id: nameOf(memory), revision, reason });
    tell("Confirmed.", seq);
  },
});

/** @type {(old: Named, successor: Named, text: string, afterwards?: () => Promise<void>) => Child} */
export function supersedeButton(old, successor, text, afterwards) {
  const request = { id: nameOf(successor), other: nameOf(old) };
  return actionButton({
    verb: "Supersede",
    explanation: ["Its successor is ", el("b", {}, titled(successor.title)), ` (${successor.id}).`],
    foresee: () => effectsOf("supersede", request),
    async perform(reason, [{ revision }]) {
      const { seq } = await call("supersede", { ...request, revision, reason });
      await afterwards?.();
      tell("Superseded.", seq);
    },
  }, { text });
}

/** @param {Named[]} pair */
export function keepButton([first, second]) {
  const request = { id: nameOf(first), other: nameOf(second) };
  return actionButton({
    verb: "Keep both",
    explanation: "The pair leaves Review until either is reworded.",
    foresee: () => effectsOf("keep", request),
    async perform(reason) {
      const { seq } = await call("keep", { ...request, reason });
      tell("Both are kept.", seq);
    },
  });
}

/** @type {(verb: string, what: string, request: Action) => import("./confirm.js").Question} */
const undoing = (verb, what, request) => ({
  verb,
  explanation: `This takes back ${what}. Nothing is rubbed out: new entries reverse the old ones.`,
  foresee: () => effectsOf("undo", request),
  async perform(reason) {
    const { undone } = await call("undo", { ...request, reason });
    tell(`Undid ${count(undone.length, "change")}.`, undone.at(-1)?.seq);
  },
});

/**
 * Returns the button that takes a revision back, or nothing for an entry that cannot be.
 * @param {Revision} revision
 */
export const undoButton = ({ seq, type, undoable }) =>
  undoable && actionButton(undoing("Undo", `entry ${number(seq)}`, { seq }), { text: type === "memory.created" ? "Undo and retire" : "Undo" });

/** @param {string} session */
export const undoSessionButton = (session) =>
  actionButton(undoing("Undo this session", `every change that session ${short(session)} made to a memory`, { session }));

/** @type {(seq: number, accept: boolean) => (reason: string) => Promise<void>} */
const settling = (seq, accept) => async (reason) => {
  const written = await call("settle", { seq, accept, reason });
  if (!accept) tell("Rejected.", written.seq);
  else tell(written.status === "rejected" ? `It could not be saved: ${written.reason}` : "Accepted.", written.seq);
};

/**
 * Returns the button that accepts a held draft, or the change that lost a conflict.
 * @type {(seq: number, text: string, explanation: string) => Child}
 */
export const acceptButton = (seq, text, explanation) => actionButton(
  { verb: "Accept", explanation, foresee: () => effectsOf("settle", { seq, accept: true }), perform: settling(seq, true) },
  { text, primary: true });

/** @type {(item: Named & { seq: number }, before: string, after: string) => Child} */
export const rejectButton = ({ seq, title }, before, after) =>
  actionButton({ verb: "Reject", explanation: [before, el("b", {}, titled(title)), after], perform: settling(seq, false) });

/**
 * Returns the buttons that accept or reject several drafts, one after another.
 * @param {HeldDraft[]} drafts
 */
export function settleAllButtons(drafts) {
  /** @type {(accept: boolean) => (reason: string) => Promise<void>} */
  const settlingAll = (accept) => async (reason) => {
    for (const { seq } of drafts) await call("settle", { seq, accept, reason });
    tell(`${accept ? "Accepted" : "Rejected"} ${count(drafts.length, "draft")}.`);
  };
  const foresee = async () => (await Promise.all(drafts.map(({ seq }) => effectsOf("settle", { seq, accept: true })))).flat();
  const names = el("ul", { class: "effects" }, drafts.map(({ title }) => el("li", {}, titled(title))));
  return [
    actionButton({ verb: `Retire all ${number(drafts.length)}`, foresee, perform: settlingAll(true) }),
    actionButton({ verb: `Keep all ${number(drafts.length)}`, explanation: ["These stay as they are:", names], perform: settlingAll(false) }),
  ];
}
