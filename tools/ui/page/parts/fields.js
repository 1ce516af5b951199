// Reads a record as labelled lines of text. Its category's schema says which fields it has, and in what order.

import { label } from "../core/format.js";
import { about, categoryCalled } from "../core/service.js";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {"gist" | "mark" | "detail"} role whether it states the memory, qualifies it in a word, or says more
 * @property {string[]} lines
 * @property {boolean} list
 */

// Any other field is labelled with its name.
const labels = new Map(Object.entries({
  rationale: "Why",
  alternatives: "Turned down",
  rejected_reason: "Turned down because",
  value: "Preference",
  trigger: "When",
  verification: "Check",
  reason_deferred: "Put off because",
  acceptance_criteria: "Done when",
  next_actions: "Next",
  active: "In force",
  related_files: "Files",
  record_status: "Standing",
}));

/** @param {string} name */
export const labelOf = (name) => labels.get(name) ?? label(name);

/**
 * Returns the members of a value that is an object, and none of any other.
 * @type {(value: Value) => Record<string, Value>}
 */
export const membersOf = (value) => (value && typeof value === "object" && !Array.isArray(value) ? value : {});

/**
 * Reports whether a field is a choice or a flag, and not free text.
 * @param {Shape} shape
 */
export const isMark = (shape) => shape.enum !== undefined || shape.type === "boolean";

/**
 * Returns a line for a value, or for each item of a list. What only fills a required field makes none.
 * @type {(value: Value) => string[]}
 */
export function linesOf(value) {
  if (Array.isArray(value)) return value.flatMap(linesOf);
  if (typeof value === "boolean") return [value ? "yes" : "no"];
  const text = typeof value === "object" ? Object.values(value ?? {}).flatMap(linesOf).join(": ") : String(value ?? "");
  return text === "" || text === about.unstated ? [] : [text];
}

/** @type {(name: string, value: Value, role?: Field["role"]) => Field} */
const field = (name, value, role = "detail") => ({ name, role, lines: linesOf(value), label: labelOf(name), list: Array.isArray(value) });

/** @type {(shape: Shape, values: Record<string, Value>, gist?: string) => Field[]} */
const fieldsOf = ({ properties = {} }, values, gist) =>
  Object.entries(properties).flatMap(([name, shape]) => {
    if (shape.type === "object") return fieldsOf(shape, membersOf(values[name]));
    return field(name, values[name], isMark(shape) ? "mark" : name === gist ? "gist" : "detail");
  });

/**
 * Returns every field of the content, even an empty one, so that two revisions line up.
 * @param {MemoryRecord} record
 */
export function contentFields(record) {
  const { schema, gist } = categoryCalled(record.category);
  return fieldsOf(schema, record.content, gist);
}

/** @param {MemoryRecord} record */
export const topics = (record) => (record.tags ?? []).filter((tag) => tag !== "untagged");

/**
 * Returns all that a revision can change.
 * @param {MemoryRecord} record
 */
export const allFields = (record) => [
  field("title", record.title),
  field("record_status", record.record_status),
  ...contentFields(record),
  field("tags", topics(record).join(", ")),
  field("related_files", record.related_files),
  field("confidence", record.confidence),
];
