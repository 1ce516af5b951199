// The form in which a record is written or corrected.

import { el, refill } from "../core/dom.js";
import { leaveFor, memoryHref } from "../core/route.js";
import { categoryCalled, messageOf, readOnly } from "../core/service.js";
import { supersedeButton } from "../parts/actions.js";
import { membersOf } from "../parts/fields.js";
import { quiet, row } from "../parts/notes.js";
import { tell } from "../parts/slip.js";
import { memoryLink } from "../parts/text.js";
import { formFields, recordOf } from "./fields.js";
import { FieldRow } from "./row.js";

/**
 * @typedef {object} FormOptions
 * @property {MemoryRecord} record what the form starts from; one without an id is new
 * @property {import("./draft.js").Draft} draft
 * @property {(record: Record<string, Value>) => Promise<void>} save gets a new record whole, and else the fields that changed
 * @property {string} back the address to leave for
 * @property {AbortSignal} signal
 * @property {Child} [more] further rows
 */

export class RecordForm {
  #options;
  #address = location.hash;
  #rows;
  #controls = el("fieldset", {});
  #problem = el("p", { class: "problem", role: "alert" });

  /** @param {FormOptions} options */
  constructor(options) {
    const { record, draft, back, signal, more } = options;
    if (readOnly) throw new Error("An agent started this viewer, so it only reads.");
    this.#options = options;
    this.#rows = formFields(categoryCalled(record.category)).map((field) => new FieldRow(field, draft, record));
    const discard = () => this.#leave(back);
    refill(this.#controls,
      this.#rows.map(({ element }) => element),
      more,
      row(null, this.#problem, el("p", { class: "buttons" },
        el("button", { class: "primary", name: "save" }, "Save"),
        el("button", { type: "button", name: "discard", onclick: discard }, "Discard"))));
    this.element = el("form", { class: "record editor" }, this.#controls);
    this.element.addEventListener("submit", (event) => this.#submit(event));
    this.element.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && this.#submit(event));
    // The draft outlasts a reload, but not the tab, and a page cannot tell the two apart.
    addEventListener("beforeunload", (event) => this.#rows.some(({ changed }) => changed) && event.preventDefault(), { signal });
  }

  /**
   * Takes in a later revision of the memory. What the user has typed stays.
   * @param {MemoryRecord} record
   */
  rebase(record) {
    for (const each of this.#rows) each.rebase(record);
  }

  /**
   * Turns to the memory that was saved. It throws if none was.
   * @param {Written} written
   */
  async finish({ status, reason, category, id, seq, redacted, nearest }) {
    if (status === "rejected") throw new Error(reason);
    const text = status === "unchanged" ? "Nothing was changed." : `Saved.${redacted ? " A secret was taken out of it." : ""}`;
    const saved = category && { category, id, title: String(this.#rows[0].typed) };
    await this.#leave(saved ? memoryHref(saved) : this.#options.back);
    tell(text, seq, saved && nearest && nearestView(saved, nearest));
  }

  /**
   * Says why the form cannot be saved.
   * @param {...Child} content
   */
  refuse(...content) {
    refill(this.#problem, content);
  }

  /** @param {string} address */
  async #leave(address) {
    const { record, draft } = this.#options;
    for (const each of this.#rows) each.forget();
    if (record.id) draft.discard(); // The draft of a new memory may still hold what was typed for another category.
    if (location.hash === this.#address) await leaveFor(address); // The user may have left during a save.
  }

  /** @param {Event} event */
  async #submit(event) {
    event.preventDefault();
    const isNew = !this.#options.record.id;
    const [wrong] = this.#rows.filter((each) => !each.check(isNew));
    this.refuse();
    if (wrong) return wrong.focus();

    const focused = document.activeElement;
    this.#controls.disabled = true; // What was typed now would be neither saved nor kept.
    const error = await this.#options.save(recordOf(this.#rows.filter(({ changed }) => isNew || changed))).then(() => "", messageOf);
    this.#controls.disabled = false;
    if (focused instanceof HTMLElement && document.activeElement === document.body) focused.focus();
    if (error) this.#place(error);
  }

  /**
   * Puts each line of the service's error beside the field that it names, as in "content.steps[0]: should be…".
   * @param {string} error
   */
  #place(error) {
    const lines = error.split("\n").map((line) => {
      const [, path, problem] = /^(\w+(?:\.\w+)?)\S*: (.+)/.exec(line) ?? [];
      return { line, problem, row: this.#rows.find(({ field }) => field.path === path) };
    });
    for (const { row, problem } of lines) row?.complain(problem);
    this.refuse(lines.filter(({ row }) => !row).map(({ line }) => line).join("\n"));
    lines.find(({ row }) => row)?.row?.focus();
  }
}

/**
 * Offers to supersede the memories that a new one may reverse.
 * @type {(saved: Named, nearest: Named[]) => Child}
 */
const nearestView = (saved, nearest) => el("div", { class: "nearest" },
  quiet("Does it replace one of these?"),
  nearest.map((memory) => [memoryLink(memory), supersedeButton(memory, saved, "Supersede")]));

/**
 * Throws if a field that is being saved would not be understood.
 * @type {(effect: Effect | undefined, record: Record<string, Value>) => void}
 */
export function refuseMisread(effect, record) {
  const name = /^content\.(\w+)/.exec(effect?.warning ?? "")?.[1];
  if (name && name in membersOf(record.content)) throw new Error(effect?.warning);
}
