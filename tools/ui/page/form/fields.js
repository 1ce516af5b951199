// The fields of a category's form, drawn from its schema, and how their values pass to and from a record.

import { about } from "../core/service.js";
import { isMark, labelOf, membersOf, topics } from "../parts/fields.js";

/**
 * @typedef {object} FormField
 * @property {string} path in a record, as the service names it in an error: "title" or "content.rule"
 * @property {string} key in a draft, which may hold the fields of several categories
 * @property {string} label
 * @property {Shape} shape of its control
 * @property {string} [hint]
 * @property {boolean} [oneLine]
 * @property {boolean} [needed] it may not be left empty
 * @property {(record: MemoryRecord) => Value} read returns what its control shows for a record
 * @property {(typed: Value) => Value} write returns what a record holds for what was typed
 * @property {(typed: Value) => string | false} [check] says what is wrong with what was typed
 */

/** @type {Shape} */
const text = { type: "string" };

/** @type {(shape: Shape, convert: (shape: Shape, name: string) => Value) => Value} */
const eachProperty = ({ properties = {} }, convert) =>
  Object.fromEntries(Object.entries(properties).map(([name, shape]) => [name, convert(shape, name)]));

/** @type {(value: Value) => Value[]} */
export const itemsOf = (value) => (Array.isArray(value) ? value : []);

/** @type {(value: Value) => boolean} */
export const isBlank = (value) => (typeof value === "object" ? Object.values(value ?? {}).every(isBlank) : String(value ?? "").trim() === "");

/**
 * Returns a stored value as a control shows it: whole, and without what only fills a required field.
 * @type {(shape: Shape, stored?: Value) => Value}
 */
export function editable(shape, stored) {
  if (shape.type === "object") return eachProperty(shape, (member, name) => editable(member, membersOf(stored)[name]));
  if (shape.type === "array") return itemsOf(stored).map((item) => editable(shape.items ?? text, item)).filter((item) => !isBlank(item));
  if (shape.type === "boolean") return stored === true;
  return stored === about.unstated ? "" : (stored ?? "");
}

/**
 * Is the reverse of editable. What is left blank is cleared, or marked as not stated if the schema requires it.
 * @type {(shape: Shape, typed: Value, required: boolean) => Value}
 */
function storable(shape, typed, required) {
  if (isBlank(typed) && !required) return null;
  if (shape.type === "object") return eachProperty(shape, (member, name) => storable(member, membersOf(typed)[name], requires(shape, name)));
  if (shape.type !== "array") return isBlank(typed) ? about.unstated : typed;
  const items = itemsOf(typed).filter((item) => !isBlank(item));
  return (items.length === 0 && shape.minItems ? [""] : items).map((item) => storable(shape.items ?? text, item, true));
}

/** @type {(shape: Shape, name: string) => boolean} */
const requires = ({ required = [] }, name) => required.includes(name);

/** @type {(path: string, field: Omit<FormField, "path" | "key" | "label">) => FormField} */
const common = (path, field) => ({ path, key: path, label: labelOf(path), oneLine: true, ...field });

const title = common("title", { shape: text, needed: true, read: (record) => record.title, write: (typed) => typed });

const tags = common("tags", {
  shape: text,
  hint: "With commas between them",
  read: (record) => topics(record).join(", "),
  write: (typed) => String(typed).split(",").map((tag) => tag.trim().replace(/^#/, "")).filter(Boolean),
});

const files = common("related_files", {
  shape: { type: "array", items: text },
  hint: "A file, a folder or a glob, from the project’s root",
  read: (record) => record.related_files ?? [],
  write: (typed) => itemsOf(typed).map((path) => String(path).trim()).filter(Boolean),
});

/**
 * Reads "0.9", "0,9" or "90%".
 * @param {Value} typed
 */
function fraction(typed) {
  const spelled = String(typed).trim().replace(",", ".");
  return spelled.endsWith("%") ? Number(`${spelled.slice(0, -1).trim()}e-2`) : Number(spelled);
}

const confidence = common("confidence", {
  shape: text,
  hint: "From 0 to 1",
  read: (record) => String(record.confidence ?? ""),
  write: (typed) => (isBlank(typed) ? null : fraction(typed)),
  check: (typed) => !(fraction(typed) >= 0 && fraction(typed) <= 1) && "should be a number from 0 to 1",
});

/**
 * Returns the fields of a category's form. Choices come after what is written out.
 * @type {(category: Category) => FormField[]}
 */
export function formFields({ name: category, schema, gist }) {
  /** @type {FormField[]} */
  const content = Object.entries(schema.properties ?? {}).map(([name, shape]) => ({
    path: `content.${name}`, key: `${category}.${name}`, label: labelOf(name), shape, needed: name === gist,
    read: (record) => editable(shape, record.content[name]),
    write: (typed) => storable(shape, typed, requires(schema, name)),
  }));
  return [title, ...content.filter(({ shape }) => !isMark(shape)), ...content.filter(({ shape }) => isMark(shape)), tags, files, confidence];
}

/**
 * Returns the record, whole or partial, that holds some values.
 * @param {{ field: FormField, typed: Value }[]} values
 */
export function recordOf(values) {
  /** @type {Record<string, Value>} */
  const record = {};
  for (const { field, typed } of values) {
    const [name, member] = field.path.split(".");
    record[name] = member ? { ...membersOf(record[name]), [member]: field.write(typed) } : field.write(typed);
  }
  return record;
}
