// The changes that the user can make.

import { count, number } from "../core/format.js";
import { actionButton } from "./confirm.js";

const moves = {
  Retire: "It will no longer be recalled, and its file is cleaned away in time. The journal keeps it, so you can always restore it.",
  Archive: "It will no longer be recalled, but its file stays for good.",
  Restore: "It will be recalled again.",
  Unarchive: "It will be recalled again.",
};

const movesFrom = { active: ["Retire", "Archive"], retired: ["Restore"], archived: ["Unarchive"] };

function moveButton(verb, { category, id, title }, revision, afterwards) {
  return actionButton({
    verb, title, explanation: moves[verb], name: "move",
    request: { type: `memory.${verb.toLowerCase()}d`, id: `${category}/${id}`, revision },
    done({ seq }) {
      afterwards?.();
      return { seq, text: `${verb}d.` };
    },
  });
}

/** Returns the changes of status that are open to a record. They fail if it is no longer at that revision. */
export const moveButtons = (record, revision) => movesFrom[record.record_status].map((verb) => moveButton(verb, record, revision));

export const retireButton = (memory, afterwards) => moveButton("Retire", memory, undefined, afterwards);

function undoing(verb, what, request) {
  return actionButton({
    verb, request, name: "undo",
    explanation: `${what} Nothing is rubbed out: new entries take the old ones back. If a later change is in the way, nothing is undone.`,
    done: ({ undone }) => ({ seq: undone.at(-1)?.seq, text: undone.length > 0 ? `Undid ${count(undone.length, "change")}.` : "There was nothing to undo." }),
  });
}

/** Returns the button that takes a revision back, or false for an entry that cannot be. */
export const undoButton = ({ seq, type, number: revision, record }) =>
  revision > 0 && record && type !== "memory.cleaned" && undoing("Undo", `This takes back entry ${number(seq)}.`, { seq });

export const undoSessionButton = (session) =>
  undoing("Undo this session", "This takes back every change that the session made to a memory.", { session });

const settlements = {
  draft: ["The draft takes effect, in your name.", "The draft is dropped, and no memory changes."],
  conflict: ["This change replaces the one that won, for the whole team.", "The memory stays as it is, and the conflict is closed for the whole team."],
};

export function settleButtons({ seq, title }, kind = "draft") {
  const [accepted, rejected] = settlements[kind];
  const button = (verb, accept, explanation) => actionButton({
    verb, title, explanation, name: "settle", primary: accept, request: { seq, accept },
    done: ({ status, reason, seq }) => ({ seq, text: accept && status === "rejected" ? `It could not be saved: ${reason}` : `${verb}ed.` }),
  });
  return [button("Accept", true, accepted), button("Reject", false, rejected)];
}
