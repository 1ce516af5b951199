// Starts the viewer, and turns to the page that the address names.

import { el, keepingFocus } from "./core/dom.js";
import { listenForKeys } from "./core/keys.js";
import { watchJournal } from "./core/live.js";
import { currentRoute } from "./core/route.js";
import { about } from "./core/service.js";
import { agentsPage } from "./pages/agents.js";
import { entryPage } from "./pages/entry.js";
import { journalPage } from "./pages/journal.js";
import { memoriesPage } from "./pages/memories.js";
import { memoryPage } from "./pages/memory.js";
import { reportPage } from "./pages/report.js";
import { reviewPage } from "./pages/review.js";
import { failure } from "./parts/notes.js";

// A page takes a route and a signal that fires when the user leaves, and returns its content.
const pages = new Map([
  ["memories", { tab: "memories", draw: memoriesPage }],
  ["memory", { tab: "memories", draw: memoryPage }],
  ["journal", { tab: "journal", draw: journalPage }],
  ["entry", { tab: "journal", draw: entryPage }],
  ["review", { tab: "review", draw: reviewPage }],
  ["agents", { tab: "agents", draw: agentsPage }],
  ["report", { tab: "report", draw: reportPage }],
]);

const main = document.querySelector("main");
let visit = new AbortController();
let shown = null;

async function turn() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const route = currentRoute();
  const page = pages.get(route.page) ?? pages.get("memories");
  for (const link of document.querySelectorAll(".spine nav a")) {
    link.ariaCurrent = link.hash === `#/${page.tab}` ? "page" : null;
  }

  main.ariaBusy = "true";
  const content = await page.draw({ ...route, signal }).catch(failure);
  if (signal.aborted) return;
  keepingFocus(main, () => main.replaceChildren(el("div", { class: "page" }, content)));
  main.ariaBusy = null;
  document.title = [main.querySelector("h1")?.textContent, about.project, "Daybook"].filter(Boolean).join(" · ");

  const place = `${route.page}/${route.id}`;
  if (shown !== null && shown !== place) main.focus({ preventScroll: true });
  shown = place;
  scrollTo(0, history.state?.scroll ?? 0);
  main.dispatchEvent(new Event("turned"));
}

// The browser would restore the position before the page that it belongs to has been drawn.
history.scrollRestoration = "manual";
addEventListener("click", () => history.replaceState({ scroll: scrollY }, ""), { capture: true });

document.querySelector("#project").textContent = about.project;
document.querySelector("#skip").addEventListener("click", () => main.focus());
addEventListener("hashchange", turn);
listenForKeys();
watchJournal(document.querySelector("#pulse"));
turn();
