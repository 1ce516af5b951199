// A button that changes the store first says what would come of it, and asks.

import { el, refill } from "../core/dom.js";
import { focusAt, spotOf } from "../core/focus.js";
import { wake, whenErased } from "../core/live.js";
import { messageOf, readOnly } from "../core/service.js";
import { effectView } from "./effects.js";

/**
 * @typedef {object} Question
 * @property {string} verb
 * @property {Child} [explanation] what the effects do not say
 * @property {() => Promise<Effect[]>} [foresee] throws if the change would be refused
 * @property {(reason: string, effects: Effect[]) => Promise<void>} perform
 */

// Two lists of effects that agree in these are the same to the user.
/** @param {Effect[]} effects */
const outline = (effects) => JSON.stringify(effects.map(({ type, category, id, revision }) => [type, category, id, revision]));

/**
 * Opens a dialog, which closes when the user leaves the page. A refusal is shown in it, where the reason that
 * the user typed still is.
 * @param {Question} question
 */
export async function ask({ verb, explanation, foresee = () => Promise.resolve([]), perform }) {
  const spot = spotOf(document.activeElement);
  const open = new AbortController();
  const list = el("div", { class: "effects" });
  const reason = el("input", { name: "reason", autocomplete: "off", maxlength: 300, autofocus: "true" });
  const problem = el("p", { class: "problem", role: "alert" });
  const confirm = el("button", { class: "primary" }, verb);
  const dialog = el("dialog", { "aria-labelledby": "asking", onclose: close },
    el("form", { onsubmit: submit },
      el("h2", { id: "asking" }, `${verb}?`),
      explanation && el("div", {}, explanation),
      list,
      el("label", {}, "Reason, for the journal (optional)", reason),
      problem,
      el("p", { class: "buttons" }, confirm, el("button", { type: "button", onclick: close }, "Cancel"))));
  /** @type {Effect[]} */
  let effects = [];

  function close() {
    if (open.signal.aborted) return;
    open.abort();
    dialog.remove();
    if (spot) focusAt(spot);
  }

  async function look() {
    await wake();
    effects = await foresee();
    refill(list, effects.map(effectView));
  }

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      const agreed = outline(effects);
      await look();
      if (outline(effects) !== agreed) throw new Error("Something has changed meanwhile, so nothing was done. Above is what this would do now.");
      await perform(reason.value.trim(), effects);
      close();
    } catch (error) {
      problem.textContent = messageOf(error);
      confirm.disabled = false;
      reason.focus();
    }
  }

  addEventListener("hashchange", close, { signal: open.signal });
  whenErased(close, open.signal);
  await look().catch((error) => {
    problem.textContent = messageOf(error);
    confirm.disabled = true;
  });
  if (open.signal.aborted) return;
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * Returns a button that asks a question, or nothing in a viewer that only reads.
 * @type {(question: Question, options?: { text?: string, primary?: boolean }) => Child}
 */
export function actionButton(question, { text = question.verb, primary = false } = {}) {
  async function press() {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    button.focus(); // Not every browser does that on a click.
    await ask(question);
    button.ariaBusy = null;
  }
  const button = el("button", { type: "button", class: primary && "primary", "data-key": question.verb, onclick: press }, text);
  return !readOnly && button;
}
