// Puts into words what a change would do, memory by memory.

import { el } from "../core/dom.js";
import { words } from "../core/format.js";
import { call } from "../core/service.js";
import { changesView } from "./changes.js";
import { titled } from "./text.js";

const wordings = new Map(Object.entries({
  "memory.created": ["Creates", "It will be recalled from now on."],
  "memory.updated": ["Changes", "Its history keeps what it says now."],
  "memory.retired": ["Retires", "It will no longer be recalled, and its file is cleaned away in time. You can always restore it."],
  "memory.archived": ["Archives", "It will no longer be recalled, but its file stays for good."],
  "memory.restored": ["Restores", "It will be recalled again."],
  "memory.unarchived": ["Unarchives", "It will be recalled again."],
  "memory.duplicate": ["Changes nothing in", "It already says this."],
  "memory.cued": ["Only adds cues to", "It already says this."],
  "memory.confirmed": ["Confirms", "It is known to hold for the files as they are now, until it is reworded."],
  "memory.kept": ["Keeps", "It is recalled as before."],
  "memory.withdrawn": ["Takes back a judgement of", "It may come up in Review again."],
}));

/** @param {Effect} effect */
function wording({ type, rule, reason }) {
  const [verb, consequence] = wordings.get(type) ?? ["Changes", ""];
  if (rule === "max_retained" || rule === "retention_days") return ["Also retires", `It is then ${reason}.`];
  if (rule === "expires") return ["Also retires", "It has expired."];
  if (rule === "superseded") return ["Supersedes", "It is retired, and its words lead to its successor."];
  return [type === "memory.updated" && rule && rule !== "undo" ? "Overwrites" : verb, consequence];
}

/** @param {Effect} effect */
export function effectView(effect) {
  const { category, title, before, after } = effect;
  const [verb, consequence] = wording(effect);
  const changes = before && after && changesView(before, { ...after, record_status: before.record_status });
  return el("div", { class: "effect" },
    el("p", {}, `${verb} the ${words(category)} `, el("b", {}, titled(title)), `. ${consequence}`),
    changes && el("div", { class: "sheet" }, changes));
}

/**
 * Returns what a change would do now. It throws if the change would be refused.
 * @type {(name: keyof Changes, request: Action, signal?: AbortSignal) => Promise<Effect[]>}
 */
export async function effectsOf(name, request, signal) {
  const effects = await call("preview", { ...request, name }, signal);
  const refusal = effects.find(({ type }) => type === "memory.rejected");
  if (refusal) throw new Error(refusal.reason);
  if (effects.length === 0) throw new Error("There is nothing left for this to change.");
  return effects;
}
