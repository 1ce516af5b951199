// Keeps what is typed into a form, at every key, for as long as the tab lives.

/**
 * @typedef {object} Typing
 * @property {Value} typed
 * @property {Value} base what the field held when the user began to change it
 */

/** The unsaved fields of one form. */
export class Draft {
  #key;
  /** @type {Map<string, Typing>} */
  #fields;

  /** @param {string} name of the form: "new", or that of the memory */
  constructor(name) {
    this.#key = `draft ${name}`;
    this.#fields = new Map(JSON.parse(sessionStorage.getItem(this.#key) ?? "[]"));
  }

  get typings() {
    return [...this.#fields.values()];
  }

  /** @param {string} key */
  get(key) {
    return this.#fields.get(key);
  }

  /**
   * Keeps a field, or without typing forgets it.
   * @param {string} key
   * @param {Typing} [typing]
   */
  set(key, typing) {
    if (typing) this.#fields.set(key, typing);
    else this.#fields.delete(key);
    if (this.#fields.size > 0) sessionStorage.setItem(this.#key, JSON.stringify([...this.#fields]));
    else sessionStorage.removeItem(this.#key);
  }

  discard() {
    this.#fields.clear();
    sessionStorage.removeItem(this.#key);
  }
}
