// Marks a page that shows the store as it once was.

import { el } from "../core/dom.js";
import { number } from "../core/format.js";
import { entryHref } from "../core/route.js";
import { stamp } from "./notes.js";

/** Returns the notice. seq is the last entry that counts, if it is known, and present is the way back. */
export const pastNotice = (at, seq, present) =>
  el("p", { class: "past" },
    stamp(`as of ${/^\d+$/.test(at) ? "entry " : ""}${at}`, "amber"),
    el("span", {}, "This is how things stood then", seq > 0 && [", up to ", el("a", { href: entryHref(seq) }, `entry ${number(seq)}`)], "."),
    el("a", { href: present }, "Return to the present"));
