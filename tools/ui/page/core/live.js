// Keeps what is on screen up to date with the journal.

import { failure } from "../parts/notes.js";
import { el, refill } from "./dom.js";
import { keepingFocus } from "./focus.js";
import { number } from "./format.js";
import { call, readOnly, ServiceStopped, ViewerStopped } from "./service.js";

/** @typedef {(type: string) => boolean} Concern says whether events of a type can change what is shown. */

const journal = new EventTarget();

/**
 * The last entry that the page has heard of.
 * @type {number | undefined}
 */
let known;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// A browser allows a server six connections, so a tab that is out of sight holds none.
async function untilInSight() {
  while (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}

/** Starts the service if there is none. It is only for when the user has asked for something. */
export async function wake() {
  const { seq } = await call("wake", {});
  known ??= seq;
}

/**
 * Follows the journal for as long as the viewer runs, and shows in pulse how that is going.
 * @param {HTMLElement} pulse
 */
export async function watchJournal(pulse) {
  /** @type {(state: string, text: string, more?: Child) => void} */
  const show = (state, text, more) => {
    pulse.className = state;
    if (pulse.firstChild?.textContent !== text) refill(pulse, text, more);
  };
  const start = el("button", { type: "button" }, "Start it");
  start.addEventListener("click", () => wake().catch((error) => (start.title = error.message)));
  for (let failures = known === undefined ? 1 : 0; ; ) {
    if (failures === 0) show("live", `${readOnly ? "Read only" : "Live"}, at entry ${number(known ?? 0)}`);
    await untilInSight();
    try {
      await (failures === 0 ? follow() : reconnect());
      failures = 0;
    } catch (error) {
      // One failure may only mean that the machine has been asleep.
      if (++failures > 1 && error instanceof ViewerStopped) return show("lost", "Stopped: run daybook ui again");
      if (error instanceof ServiceStopped) show("lost", "The service is stopped", start);
      else show("lost", "Cannot reach the journal");
      await pause(1000);
    }
  }
}

async function follow() {
  const { seq, types = [] } = await call("head", { known });
  known = seq;
  if (types.includes("memory.erased")) journal.dispatchEvent(new Event("erased"));
  else journal.dispatchEvent(new CustomEvent("grown", { detail: types }));
  await pause(200); // a burst of events makes a few redraws, not one each
}

async function reconnect() {
  const { seq } = await call("head", {});
  known ??= seq;
  journal.dispatchEvent(new Event("reconnected"));
}

/**
 * Calls forget when some text has been erased, which may be anywhere on screen.
 * @type {(forget: () => void, signal?: AbortSignal) => void}
 */
export const whenErased = (forget, signal) => journal.addEventListener("erased", forget, { signal });

/**
 * Calls redraw when nothing on screen can be trusted: after an erasure, or a time without the service.
 * @param {() => void} redraw
 */
export function whenOutdated(redraw) {
  whenErased(redraw);
  journal.addEventListener("reconnected", redraw);
}

/**
 * Calls update after the journal has grown, one call at a time, until the signal fires.
 * @type {(signal: AbortSignal, update: () => Promise<unknown>, concern?: Concern) => void}
 */
export function whenGrown(signal, update, concern = () => true) {
  /** @type {Promise<unknown>} */
  let running = Promise.resolve();
  let due = false;
  const run = () => {
    due = false;
    return signal.aborted || update();
  };
  journal.addEventListener("grown", (event) => {
    if (due || !(/** @type {CustomEvent<string[]>} */ (event).detail.some(concern))) return;
    running = running.then(run, run);
    due = true;
  }, { signal });
}

/**
 * Calls update at intervals until the signal fires, for what changes without a word from the journal.
 * @type {(ms: number, signal: AbortSignal, update: () => unknown) => Promise<void>}
 */
export async function every(ms, signal, update) {
  for (await pause(ms); !signal.aborted; await pause(ms)) {
    if (!document.hidden) await update();
  }
}

/**
 * Returns an element that holds what draw returns, drawn again when the journal grows or redraw is
 * called. Content that comes out the same is left alone, so a selection in it survives.
 * @param {AbortSignal} signal
 * @param {() => Promise<Child>} draw
 * @param {Concern} [concern]
 */
export function region(signal, draw, concern) {
  const element = el("div", {});
  let latest = 0;
  let drawnBefore = false;
  async function redraw() {
    const turn = ++latest;
    // What is shown stays true while no service runs, and the pulse says that none does.
    const drawn = await draw().catch((error) => (drawnBefore && error instanceof ServiceStopped ? null : failure(error)));
    if (turn !== latest || signal.aborted || drawn === null) return;
    drawnBefore = true;
    const content = el("div", {}, drawn);
    if (!content.isEqualNode(element.firstChild)) keepingFocus(element, () => element.replaceChildren(content));
  }
  const ready = redraw();
  whenGrown(signal, () => ready.then(redraw), concern);
  return { element, redraw, ready: ready.then(() => element) };
}
