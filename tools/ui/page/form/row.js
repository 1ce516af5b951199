// One field of a form: its control, what is wrong with it, and what someone else has put there meanwhile.

import { all, el, refill } from "../core/dom.js";
import { keepingFocus } from "../core/focus.js";
import { linesOf } from "../parts/fields.js";
import { quiet, row } from "../parts/notes.js";
import { control, inputs } from "./controls.js";
import { isBlank } from "./fields.js";

export class FieldRow {
  #draft;
  /** What the memory holds now. */
  #stored;
  #holder = el("div", {});
  #clash = el("div", { class: "clash" });
  #problem = el("p", { class: "problem" });

  /**
   * @param {import("./fields.js").FormField} field
   * @param {import("./draft.js").Draft} draft
   * @param {MemoryRecord} record
   */
  constructor(field, draft, record) {
    this.field = field;
    this.#draft = draft;
    this.#stored = field.read(record);
    this.element = row(el("label", { for: field.path }, field.label, field.needed && el("abbr", { title: "Needed" }, "*")),
      this.#holder,
      el("div", { id: `${field.path}-notes` }, field.hint && quiet(field.hint), this.#problem, this.#clash));
    this.element.dataset.field = field.path;
    this.#drawControl();
    this.rebase(record);
  }

  get #typing() {
    return this.#draft.get(this.field.key);
  }

  get typed() {
    return this.#typing?.typed ?? this.#stored;
  }

  get changed() {
    return !this.#same(this.typed, this.#stored);
  }

  /** Whether the memory has got another value here since the user began to type. */
  get clashes() {
    return this.changed && !this.#same(this.#typing?.base, this.#stored);
  }

  /**
   * Takes in a later revision of the memory. What the user has typed stays.
   * @param {MemoryRecord} record
   */
  rebase(record) {
    const [before, typing] = [this.typed, this.#typing];
    this.#stored = this.field.read(record);
    if (typing && (!this.changed || this.#same(typing.typed, typing.base))) this.forget();
    if (!this.#same(before, this.typed)) this.#drawControl();
    this.#drawClash();
  }

  forget() {
    this.#draft.set(this.field.key);
  }

  /**
   * Shows what the page itself can tell is wrong, and reports whether all is well.
   * @param {boolean} isNew
   */
  check(isNew) {
    const { needed, check } = this.field;
    const missing = needed && (isNew || this.changed) && isBlank(this.typed) && "should not be empty";
    const problem = this.clashes ? "was changed meanwhile; choose which to keep" : missing || check?.(this.typed) || "";
    this.complain(problem);
    return problem === "";
  }

  /** @param {string} problem completes a sentence about the field; it is empty if there is none */
  complain(problem) {
    this.#problem.textContent = problem && `This ${problem}.`;
    for (const input of all(inputs, this.#holder)) input.ariaInvalid = problem ? "true" : null;
  }

  focus() {
    all(`${inputs}, button`, this.#holder)[0].focus();
  }

  /** @type {(a: Value, b: Value) => boolean} */
  #same = (a, b) => JSON.stringify(this.field.write(a)) === JSON.stringify(this.field.write(b)) && isBlank(a) === isBlank(b);

  #drawControl() {
    const { path: name, key, label, shape, oneLine } = this.field;
    /** @param {Value} typed */
    const change = (typed) => {
      this.#draft.set(key, { typed, base: this.#typing?.base ?? this.#stored });
      this.complain("");
    };
    const drawn = control({ shape, value: this.typed, change, name, label, oneLine, notes: `${name}-notes` });
    keepingFocus(this.#holder, () => this.#holder.replaceChildren(drawn));
  }

  #drawClash() {
    /** @param {Value} typed */
    const choose = (typed) => {
      this.#draft.set(this.field.key, { typed, base: this.#stored });
      this.#drawControl();
      this.#drawClash();
      this.complain("");
      this.focus();
    };
    const theirs = linesOf(this.#stored);
    keepingFocus(this.#clash, () => refill(this.#clash, this.clashes && [
      quiet(theirs.length > 0 ? "Meanwhile this was changed to:" : "Meanwhile this was cleared."),
      theirs.map((line) => el("p", { class: "text" }, line)),
      el("p", { class: "buttons" },
        el("button", { type: "button", name: `keep ${this.field.path}`, onclick: () => choose(this.typed) }, "Keep mine"),
        el("button", { type: "button", name: `take ${this.field.path}`, onclick: () => choose(this.#stored) }, "Take theirs")),
    ]));
  }
}
