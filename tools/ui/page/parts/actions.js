// Buttons that change the store: each asks first, and then says what came of it.

import { el } from "../core/dom.js";
import { number } from "../core/format.js";
import { entryHref } from "../core/route.js";
import { call, readOnly } from "../core/service.js";

const slip = document.querySelector("#slip");

function tell(...content) {
  const close = el("button", { type: "button", onclick: () => slip.replaceChildren() }, "Dismiss");
  slip.replaceChildren(el("div", {}, content, close));
}

addEventListener("hashchange", () => slip.replaceChildren());

// A refusal is shown in the dialog, where the reason that the user typed still is.
function ask({ verb, explanation, perform }) {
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
      el("p", {}, explanation),
      el("label", {}, "Reason, for the journal (optional)", reason),
      problem,
      el("p", { class: "buttons" }, confirm, el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"))));
  document.body.append(dialog);
  dialog.showModal();
}

/** Returns a button that makes the named call once the user has confirmed it. */
export function actionButton({ verb, explanation, name, request, done, primary = false }) {
  async function perform(reason) {
    const result = await call(name, { ...request, reason });
    const { text, seq } = done(result);
    tell(el("span", {}, text), seq > 0 && el("a", { href: entryHref(seq) }, `Entry ${number(seq)}`));
  }
  return el("button", {
    type: "button",
    class: primary && "primary",
    "data-action": verb.toLowerCase(),
    "data-key": `${verb} ${request.id ?? request.seq}`,
    disabled: readOnly,
    title: readOnly && "An agent started this viewer, so it only reads.",
    onclick: () => ask({ verb, explanation, perform }),
  }, verb);
}

const moves = {
  active: [
    ["Retire", "memory.retired", "It will no longer be recalled, and its file is cleaned away in time. The journal keeps it, so you can always restore it."],
    ["Archive", "memory.archived", "It will no longer be recalled, but its file stays for good."],
  ],
  retired: [["Restore", "memory.restored", "It will be recalled again."]],
  archived: [["Unarchive", "memory.unarchived", "It will be recalled again."]],
};

/** Returns the changes of status that are open to a memory. They fail if it has changed meanwhile. */
export const moveButtons = (record, revision) =>
  moves[record.record_status].map(([verb, type, explanation]) => actionButton({
    verb, explanation, name: "move",
    request: { type, revision, id: `${record.category}/${record.id}` },
    done: ({ seq }) => ({ seq, text: `${verb}d.` }),
  }));
