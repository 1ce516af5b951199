// What the agents of each session did, as a Gantt chart.

import { el, joined } from "../core/dom.js";
import { count, duration, moment, number, short } from "../core/format.js";
import { region } from "../core/live.js";
import { entryHref, href } from "../core/route.js";
import { call } from "../core/service.js";
import { axis, figures, strip } from "../parts/charts.js";
import { command, empty, heading, quiet, row, section } from "../parts/notes.js";

const inks = { completed: "green", failed: "red", running: "blue", interrupted: "amber", pending: "plain" };
const signs = { completed: "✓", failed: "✗", running: "…", interrupted: "!", pending: "○" };
const sessionsAtOnce = 5;

export async function agentsPage({ signal }) {
  let limit = sessionsAtOnce;
  let running = false;
  const { element, redraw } = await region(signal, async () => {
    const { sessions, runs } = await call("agents", { limit: limit + 1 }, signal);
    running = runs.some((run) => run.status === "running");
    if (sessions.length === 0) {
      return empty("No agent has run yet", "Each subagent that Claude Code starts is entered here, with its task, its times and how it ended. To enter one by hand:",
        command(`daybook agents start reviewer "Review the change"`));
    }
    return [
      sessions.slice(0, limit).map((session) => chart(session, runs.filter((run) => run.session === session.id))),
      sessions.length > limit && el("p", { class: "footing body" }, el("button", { type: "button", name: "older", onclick: more }, "Earlier sessions")),
    ];
  });
  function more() {
    limit += sessionsAtOnce;
    redraw();
  }
  // A bar grows while its agent works, which the journal says nothing of.
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : running && !document.hidden && redraw()), 5000);
  return [heading("Agents"), element];
}

function chart(session, runs) {
  const began = (run) => new Date(run.started_at ?? run.ended_at) / 1000;
  const start = Math.min(...runs.map(began));
  const span = Math.max(1, ...runs.map((run) => began(run) + run.duration_seconds - start));
  const ticks = ticksUpTo(span);
  return section([`Session ${short(session.id)}`, session.issue && `, issue ${session.issue}`],
    row(moment(session.started_at), summary(session)),
    runs.length > 0 && el("div", { class: "gantt" },
      row(null, axis(span, ticks, duration)),
      runs.map((run) => {
        const from = began(run) - start;
        return runRow(run, strip(span, [{ from, to: from + run.duration_seconds, ink: inks[run.status] }], ticks));
      })));
}

// ticksUpTo stops short of the end, where a label would have no room.
function ticksUpTo(span) {
  const step = [1, 2, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600].find((seconds) => span / seconds <= 5) ?? 3600 * Math.ceil(span / 18_000);
  return Array.from({ length: Math.floor((span * 0.88) / step) + 1 }, (_, i) => i * step);
}

function summary({ id, runs, retries, work_seconds: work, saved_seconds: saved, progress, agents }) {
  const remaining = progress?.remaining_seconds;
  return [
    figures(
      [number(runs), runs === 1 ? "run" : "runs"],
      retries > 0 && [number(retries), retries === 1 ? "retry" : "retries"],
      [duration(work), "of work"],
      saved > 0 && [duration(saved), "saved by overlapping"],
      progress && [`${progress.done} of ${progress.total}`, remaining > 0 ? `steps, about ${duration(remaining)} to go` : "steps"]),
    quiet(joined(" · ", [
      progress && joined(" → ", agents.slice(0, progress.total).map(({ agent, status }) =>
        el("span", { class: inks[status], title: status }, `${signs[status]}\u00a0${agent}`))),
      el("a", { href: href("journal", { session: id }) }, "This session in the journal"),
    ])),
  ];
}

function runRow(run, bar) {
  return row(el("a", { class: "lead", href: entryHref(run.seq) }, run.agent || "erased"),
    bar,
    run.task && el("p", { class: "brief" }, run.task),
    el("p", { class: "quiet brief" }, joined(" · ", [
      el("b", { class: inks[run.status] }, run.status),
      run.started_at && duration(run.duration_seconds),
      run.attempt > 1 && `attempt ${run.attempt}`,
      run.tools && el("span", { title: run.tools.join(", ") }, run.tools.length > 4 ? count(run.tools.length, "tool") : run.tools.join(", ")),
      run.message,
    ])));
}
