// The slip of paper that says what came of a change.

import { el, find } from "../core/dom.js";
import { number } from "../core/format.js";
import { whenErased } from "../core/live.js";
import { entryHref } from "../core/route.js";

const slip = find("#slip");
const dismiss = () => slip.replaceChildren();

addEventListener("hashchange", dismiss);
whenErased(dismiss);

/**
 * Shows some text, with a link to the entry that was written.
 * @type {(text: string, seq?: number, more?: Child) => void}
 */
export function tell(text, seq = 0, more = false) {
  slip.replaceChildren(el("div", {},
    el("span", {}, text),
    seq > 0 && el("a", { href: entryHref(seq) }, `Entry ${number(seq)}`),
    el("button", { type: "button", onclick: dismiss }, "Dismiss"),
    more));
}
