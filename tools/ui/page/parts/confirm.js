// A button that changes the store asks first, and then says what came of it.

import { el } from "../core/dom.js";
import { number } from "../core/format.js";
import { entryHref } from "../core/route.js";
import { call, readOnly } from "../core/service.js";
import { titled } from "./text.js";

const slip = document.querySelector("#slip");

function tell(...content) {
  const close = el("button", { type: "button", onclick: () => slip.replaceChildren() }, "Dismiss");
  slip.replaceChildren(el("div", {}, content, close));
}

addEventListener("hashchange", () => slip.replaceChildren());

// A refusal is shown in the dialog, where the reason that the user typed still is.
function ask({ verb, title, explanation, perform }) {
  const reason = el("input", { name: "reason", autocomplete: "off", maxlength: 300 });
  const problem = el("p", { class: "problem", role: "alert" });
  const confirm = el("button", { class: "primary" }, verb);
  async function submit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await perform(reason.value.trim());
      dialog.close();
    } catch (error) {
      problem.textContent = error.message;
      confirm.disabled = false;
    }
  }
  const dialog = el("dialog", { "aria-labelledby": "asking", onclose: () => dialog.remove() },
    el("form", { onsubmit: submit },
      el("h2", { id: "asking" }, `${verb}?`),
      title && el("p", {}, el("b", {}, titled(title))),
      el("p", {}, explanation),
      el("label", {}, "Reason, for the journal (optional)", reason),
      problem,
      el("p", { class: "buttons" }, confirm, el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"))));
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * Returns a button that makes the named call once the user has confirmed it. done turns the result into
 * the text to show and the entry that was written.
 */
export function actionButton({ verb, title, explanation, name, request, done, primary = false }) {
  async function perform(reason) {
    const result = await call(name, { ...request, reason });
    const { text, seq } = done(result);
    tell(el("span", {}, text), seq > 0 && el("a", { href: entryHref(seq) }, `Entry ${number(seq)}`));
  }
  return el("button", {
    type: "button",
    class: primary && "primary",
    "data-key": `${verb} ${request.id ?? request.seq ?? request.session}`,
    disabled: readOnly,
    title: readOnly && "An agent started this viewer, so it only reads.",
    onclick: () => ask({ verb, title, explanation, perform }),
  }, verb);
}
