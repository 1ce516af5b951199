// Marks a page that shows the store as it once was.

import { el } from "../core/dom.js";
import { entryLink } from "./line.js";
import { stamp } from "./notes.js";

/** Returns the notice for a point, which is usually an entry's number. present is the way back. */
export function pastNotice(at, present) {
  const when = Number(at) === 0 ? "before the first entry" : Number(at) > 0 ? ["after ", entryLink(Number(at))] : `as of ${at}`;
  return el("p", { class: "past" },
    stamp("the past", "amber"),
    el("span", {}, "This is how things stood ", when, "."),
    el("a", { href: present }, "Return to the present"));
}
