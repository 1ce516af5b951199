// Keyboard shortcuts. Each only saves presses of Tab: nothing depends on them.

import { go } from "./route.js";

function step(by) {
  const rows = [...document.querySelectorAll("main .lead")];
  const at = rows.findIndex((lead) => lead.closest(".row").contains(document.activeElement));
  rows[Math.min(Math.max(at + by, 0), rows.length - 1)]?.focus();
}

function search() {
  const box = document.querySelector("input[name=q]");
  if (!box) {
    document.querySelector("main").addEventListener("turned", search, { once: true });
    return go("memories");
  }
  box.focus();
  box.select();
}

export function listenForKeys() {
  const keys = new Map([["/", search], ["j", () => step(1)], ["k", () => step(-1)]]);
  document.querySelectorAll(".spine nav a").forEach((link, i) => keys.set(String(i + 1), () => link.click()));

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const typing = event.target.closest("input, select, textarea, dialog");
    const action = typing ? event.key === "ArrowDown" && typing.name === "q" && keys.get("j") : keys.get(event.key);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
