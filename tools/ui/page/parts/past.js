// Marks a page that shows the store as it once was.

import { el } from "../core/dom.js";
import { typedNumber } from "../core/typed.js";
import { entryLink } from "./line.js";
import { stamp } from "./notes.js";

/**
 * Returns the notice for a point, which is usually an entry's number. present is the way back.
 * @type {(at: string, present: string) => HTMLElement}
 */
export function pastNotice(at, present) {
  const seq = typedNumber(at);
  const when = seq === 0 ? "before the first entry" : seq ? ["after ", entryLink(seq)] : `as of ${at}`;
  return el("p", { class: "past" },
    stamp("the past", "amber"),
    el("span", {}, "This is how things stood ", when, "."),
    el("a", { href: present }, "Return to the present"));
}
