// Starts the viewer, and turns to the page that the address names.

import { all, el, find } from "./core/dom.js";
import { keepingFocus } from "./core/focus.js";
import { listenForKeys } from "./core/keys.js";
import { wake, watchJournal, whenOutdated } from "./core/live.js";
import { currentPlace, notePlace, returnTo } from "./core/place.js";
import { currentRoute } from "./core/route.js";
import { about } from "./core/service.js";
import { agentsPage } from "./pages/agents.js";
import { editPage } from "./pages/edit.js";
import { entryPage } from "./pages/entry.js";
import { journalPage } from "./pages/journal.js";
import { memoriesPage } from "./pages/memories.js";
import { memoryPage } from "./pages/memory.js";
import { newPage } from "./pages/new.js";
import { reportPage } from "./pages/report.js";
import { reviewPage } from "./pages/review.js";
import { supersedePage } from "./pages/supersede.js";
import { failure } from "./parts/notes.js";

/** @type {Map<string, { tab: string, draw: (visit: Visit) => Promise<Child> }>} */
const pages = new Map([
  ["memories", { tab: "memories", draw: memoriesPage }],
  ["memory", { tab: "memories", draw: memoryPage }],
  ["new", { tab: "memories", draw: newPage }],
  ["edit", { tab: "memories", draw: editPage }],
  ["supersede", { tab: "memories", draw: supersedePage }],
  ["journal", { tab: "journal", draw: journalPage }],
  ["entry", { tab: "journal", draw: entryPage }],
  ["review", { tab: "review", draw: reviewPage }],
  ["agents", { tab: "agents", draw: agentsPage }],
  ["report", { tab: "report", draw: reportPage }],
]);

const noPage = { tab: "", draw: () => Promise.reject(new Error("The viewer has no such page. Choose one of its tabs.")) };

const main = find("main");
let visit = new AbortController();
/** @type {{ path: string, place: Place } | undefined} */
let shown;

/** Draws the page afresh. It starts a stopped service only if the user asked for the page. */
async function turn({ asked = true } = {}) {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const { page: name, id, query } = currentRoute();
  const page = pages.get(name || "memories") ?? noPage;
  const place = currentPlace();
  for (const link of all(".spine nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${page.tab}` ? "page" : null;
  }

  if (shown?.place === place) notePlace(place); // so that the page is drawn whole, as for someone who comes back
  main.ariaBusy = "true";
  const ready = asked ? wake() : Promise.resolve();
  const content = await ready.then(() => page.draw({ id, query, place, signal })).catch(failure);
  if (signal.aborted) return;
  if (shown) notePlace(shown.place);
  keepingFocus(main, () => main.replaceChildren(el("div", { class: "page" }, content)));
  main.ariaBusy = null;
  document.title = [main.querySelector("h1")?.textContent, about.project, "Daybook"].filter(Boolean).join(" · ");

  const path = `${name}/${id}`;
  if (shown && shown.path !== path) main.focus({ preventScroll: true });
  shown = { path, place };
  returnTo(place);
  main.dispatchEvent(new Event("turned"));
}

find("#project").textContent = about.project;
find("#skip").addEventListener("click", () => main.focus());
addEventListener("hashchange", () => turn());
addEventListener("pagehide", () => shown && notePlace(shown.place));
whenOutdated(() => turn({ asked: false }));
listenForKeys();
await turn();
watchJournal(find("#pulse"));
