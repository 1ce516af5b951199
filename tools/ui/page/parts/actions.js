// The changes that the user can make with a button.

import { el } from "../core/dom.js";
import { count, number, short } from "../core/format.js";
import { nameOf } from "../core/route.js";
import { call } from "../core/service.js";
import { actionButton } from "./confirm.js";
import { effectsOf } from "./effects.js";
import { tell } from "./slip.js";
import { titled } from "./text.js";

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
