// Reads a record as labelled lines of text, in the order in which a person would want them.

import { label } from "../core/format.js";

// The fields of each category: the one that states it, those that qualify it in a word, and the rest.
const layouts = {
  decision: { gist: "decision", marks: ["status"], rest: ["rationale", "context", "alternatives", "consequences"] },
  constraint: { gist: "rule", marks: ["kind", "severity", "active"], rest: ["impact", "workarounds", "expires"] },
  preference: { gist: "value", marks: ["strength"], rest: ["topic", "reason", "prefer", "avoid"] },
  runbook: { gist: "trigger", marks: [], rest: ["symptoms", "steps", "verification", "root_cause", "environment"] },
  tech_debt: {
    gist: "description",
    marks: ["status", "priority"],
    rest: ["reason_deferred", "impact", "suggested_fix", "acceptance_criteria"],
  },
  session_summary: { gist: "goal", marks: ["outcome"], rest: ["completed", "in_progress", "blockers", "next_actions", "key_changes"] },
};

const labels = {
  rationale: "Why",
  alternatives: "Turned down",
  value: "Preference",
  trigger: "When",
  verification: "Check",
  reason_deferred: "Put off because",
  acceptance_criteria: "Done when",
  next_actions: "Next",
  active: "In force",
};

// What fills a required field that the author did not give.
const fillers = new Set(["", "not stated"]);

function line(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return value.option === undefined ? String(value) : `${value.option}: ${value.rejected_reason}`;
}

function field(name, value, role) {
  const lines = [value ?? []].flat().map(line).filter((text) => !fillers.has(text));
  return { name, role, lines, label: labels[name] ?? label(name), list: Array.isArray(value) };
}

/** Returns every field of the content, even an empty one, so that two revisions line up. */
export function contentFields({ category, content }) {
  const { gist, marks, rest } = layouts[category];
  const values = { ...content, ...content.examples };
  return [
    field(gist, values[gist], "gist"),
    ...marks.map((name) => field(name, values[name], "mark")),
    ...rest.map((name) => field(name, values[name], "detail")),
  ];
}

export const topics = (record) => record.tags.filter((tag) => tag !== "untagged");

/** Returns all that a revision can change. */
export const allFields = (record) => [
  field("title", record.title),
  field("standing", record.record_status),
  ...contentFields(record),
  field("tags", topics(record).join(", ")),
  field("files", record.related_files),
  field("confidence", record.confidence),
];
