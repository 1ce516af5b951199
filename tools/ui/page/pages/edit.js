// Corrects a memory. Only the fields that the user changed are sent, so others' changes to the rest stay.

import { el, joined, refill } from "../core/dom.js";
import { label } from "../core/format.js";
import { wake, whenGrown } from "../core/live.js";
import { href } from "../core/route.js";
import { call } from "../core/service.js";
import { Draft } from "../form/draft.js";
import { RecordForm, refuseMisread } from "../form/form.js";
import { ask } from "../parts/confirm.js";
import { effectsOf } from "../parts/effects.js";
import { linesOf } from "../parts/fields.js";
import { failure, footing, heading, quiet, row, section, stamp, statusStamp } from "../parts/notes.js";
import { memoryLink } from "../parts/text.js";

/** @param {Visit} visit */
export async function editPage({ id, signal }) {
  const draft = new Draft(id);
  try {
    return editor(id, await call("show", { id }, signal), draft, signal);
  } catch (error) {
    return [failure(error), unsaved(draft)];
  }
}

/** @type {(id: string, shown: Shown, draft: Draft, signal: AbortSignal) => Child} */
function editor(id, shown, draft, signal) {
  if (!shown.path) throw new Error("This memory has been cleaned away. Restore it, and then edit it.");
  const reason = el("input", { name: "reason", id: "reason", autocomplete: "off", maxlength: 300, value: linesOf(draft.get("reason")?.typed)[0] });
  reason.addEventListener("input", () => draft.set("reason", { typed: reason.value, base: "" }));
  const more = row(el("label", { for: "reason" }, "Why this edit"), reason, quiet("For the journal"));
  const form = new RecordForm({ record: shown.record, draft, save, back: href(`memory/${id}`), signal, more });
  const notice = el("div", { role: "status" });

  async function refresh() {
    const latest = await call("show", { id }, signal).catch(() => shown); // A save reports what is wrong.
    if (latest.revision <= shown.revision) return;
    shown = latest;
    form.rebase(shown.record);
    refill(notice, el("p", { class: "past" },
      statusStamp(shown.record.record_status) || stamp("changed", "amber"),
      el("span", {}, `This memory has changed, and is now at revision ${shown.revision}. The form has the change, and all that you typed.`)));
  }

  /** @param {Record<string, Value>} record */
  async function save(record) {
    const { revision } = shown;
    /** @param {string} why */
    const perform = async (why) => form.finish(await call("edit", { id, revision, record, reason: why || reason.value.trim() }));
    try {
      await wake();
      const [edit, ...further] = await call("preview", { name: "edit", id, record });
      refuseMisread(edit, record);
      await (further.length > 0 ? ask({ verb: "Save", foresee: () => effectsOf("edit", { id, record }), perform }) : perform(""));
    } catch (error) {
      await refresh();
      throw shown.revision === revision ? error : new Error("Nothing was saved, since the memory has changed. Look the form over, and save again.");
    }
  }

  whenGrown(signal, refresh, (type) => type.startsWith("memory."));
  return [heading("Edit", quiet(joined(" · ", [label(shown.record.category), memoryLink(shown.record)])), notice), form.element];
}

/**
 * Shows what was typed for a memory that cannot be edited now, so that it can be copied.
 * @param {Draft} draft
 */
function unsaved(draft) {
  function discard() {
    draft.discard();
    kept.remove();
  }
  const lines = draft.typings.flatMap(({ typed }) => linesOf(typed));
  const kept = section("What you typed",
    lines.map((line) => row(null, el("p", { class: "text" }, line))),
    footing(el("button", { type: "button", onclick: discard }, "Discard")));
  return lines.length > 0 && kept;
}
