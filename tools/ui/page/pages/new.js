// Writes a new memory.

import { el } from "../core/dom.js";
import { label } from "../core/format.js";
import { wake } from "../core/live.js";
import { href } from "../core/route.js";
import { about, call, categoryCalled, messageOf } from "../core/service.js";
import { Draft } from "../form/draft.js";
import { RecordForm, refuseMisread } from "../form/form.js";
import { ask } from "../parts/confirm.js";
import { effectsOf } from "../parts/effects.js";
import { empty, heading, quiet } from "../parts/notes.js";
import { memoryLink, titled } from "../parts/text.js";

/** @param {Visit} visit */
export async function newPage({ id, query: { supersedes: other }, signal }) {
  const { name: category, blank } = categoryCalled(id || about.categories[0].name);
  const old = other && (await call("show", { id: other }, signal)).record;
  const form = new RecordForm({ record: blank, draft: new Draft("new"), save, back: href(other ? `memory/${other}` : "memories"), signal });

  /**
   * Saves at once what only creates a memory. Anything more is put to the user first.
   * @type {(fields: Record<string, Value>) => Promise<void>}
   */
  async function save(fields) {
    const record = { ...fields, category };
    await wake();
    const [answer, ...further] = await call("preview", { name: "create", record, other });
    refuseMisread(answer, record);
    if (answer.type === "memory.duplicate" && further.length === 0) return form.refuse(memoryLink(answer), " already says this.");
    if (answer.type === "memory.created" && further.length === 0) return form.finish(await call("create", { record }));

    const { record_status: status = "active" } = answer.before ?? {};
    const request = { record, other, force: status !== "active" };
    await ask({
      verb: "Save",
      explanation: answer.before && ["This matches ", el("b", {}, titled(answer.title)), request.force ? `, which is ${status} and stays so.` : "."],
      foresee: () => effectsOf("create", request),
      perform: async (reason) => form.finish(await call("create", { ...request, reason })),
    });
  }

  const tabs = el("nav", { class: "tabs", "aria-label": "Categories" }, about.categories.map(({ name }) =>
    el("a", { href: href(`new/${name}`, { supersedes: other }), "aria-current": name === category }, label(name))));
  // A category may be turned off, which is better said before anything is typed.
  const refusal = await call("preview", { name: "create", record: { category, title: about.unstated, content: blank.content } }, signal)
    .then(() => undefined, (error) => empty("This cannot be saved now", messageOf(error)));
  return [heading("New memory", old && quiet("It will supersede ", memoryLink(old), ".")), el("div", { class: "body" }, tabs), refusal || form.element];
}
