// Keyboard shortcuts. Each only saves presses of Tab: nothing depends on them.

import { all, find } from "./dom.js";
import { firstRowInView, focusRow, rows } from "./focus.js";
import { go } from "./route.js";

/** @param {number} by */
function step(by) {
  const stops = rows();
  const at = stops.findIndex((row) => row.contains(document.activeElement));
  focusRow(at < 0 ? firstRowInView() : (stops[at + by] ?? stops[at]));
}

function search() {
  const box = find("input[name=q]");
  if (box instanceof HTMLInputElement) {
    box.focus();
    box.select();
  } else if (location.hash !== "#/memories") {
    find("main").addEventListener("turned", search, { once: true });
    go("memories");
  }
}

export function listenForKeys() {
  const keys = new Map([["/", search], ["j", () => step(1)], ["k", () => step(-1)]]);
  all(".spine nav a").forEach((link, i) => keys.set(String(i + 1), () => link.click()));

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const typing = event.target instanceof Element && event.target.closest("input, select, textarea, dialog");
    const action = typing ? event.key === "ArrowDown" && typing.matches("[name=q]") && keys.get("j") : keys.get(event.key);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
