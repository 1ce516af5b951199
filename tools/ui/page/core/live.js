// Keeps what is on screen up to date with the journal.

import { failure } from "../parts/notes.js";
import { el, keepingFocus } from "./dom.js";
import { number } from "./format.js";
import { about, call, readOnly, Stopped } from "./service.js";

const journal = new EventTarget();
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** Follows the journal for as long as the server runs, and shows in pulse how that is going. */
export async function watchJournal(pulse) {
  const show = (state, text) => {
    pulse.className = state;
    pulse.textContent = text;
  };
  let seq = about.seq;
  for (let failures = 0; ; ) {
    if (failures === 0) show("live", `${readOnly ? "Read only" : "Live"}, at entry ${number(seq)}`);
    // A browser allows a server six connections, so a tab that is out of sight holds none.
    while (document.hidden) await next(document, "visibilitychange");
    try {
      const head = await call("head", failures === 0 ? { known: seq } : {});
      if (head.seq !== seq || failures > 0) journal.dispatchEvent(new Event("grown"));
      [seq, failures] = [head.seq, 0];
      await pause(200); // a burst of events makes a few redraws, not one each
    } catch (error) {
      // One failure may only mean that the machine has been asleep.
      if (++failures > 1 && error instanceof Stopped) return show("lost", "Stopped: run daybook ui again");
      show("lost", "Cannot reach the journal");
      await pause(Math.min(failures, 10) * 1000);
    }
  }
}

/** Calls update after the journal has grown, one call at a time, until the signal fires. */
export function whenGrown(signal, update) {
  let running = Promise.resolve();
  let due = false;
  const run = () => {
    due = false;
    return signal.aborted || update();
  };
  journal.addEventListener("grown", () => {
    if (!due) running = running.then(run, run);
    due = true;
  }, { signal });
}

/**
 * Returns an element that holds what draw returns, drawn again when the journal grows or redraw is
 * called. Content that comes out the same is left alone, so a selection in it survives.
 */
export async function region(signal, draw, { live = true } = {}) {
  const element = el("div", {});
  let latest = 0;
  async function redraw() {
    const turn = ++latest;
    const content = el("div", {}, await draw().catch(failure));
    if (turn === latest && !signal.aborted && !content.isEqualNode(element.firstChild)) {
      keepingFocus(element, () => element.replaceChildren(content));
    }
  }
  if (live) whenGrown(signal, redraw);
  await redraw();
  return { element, redraw };
}
