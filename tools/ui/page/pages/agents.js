// What the agents of each session did, as a Gantt chart.

import { el, joined } from "../core/dom.js";
import { keyed } from "../core/focus.js";
import { count, day, duration, exactClock, moment, number, short } from "../core/format.js";
import { every, region } from "../core/live.js";
import { entryHref, href } from "../core/route.js";
import { call } from "../core/service.js";
import { axis, figures, strip } from "../parts/charts.js";
import { command, empty, footing, heading, quiet, row, section } from "../parts/notes.js";
import { timescale } from "../parts/timescale.js";

/** @type {Record<string, string>} */
const inks = { completed: "green", failed: "red", running: "blue", interrupted: "amber", pending: "plain" };
/** @type {Record<string, string>} */
const signs = { completed: "✓", failed: "✗", running: "…", interrupted: "!", pending: "○" };
const sessionsAtOnce = 5;

/** @param {Visit} visit */
export async function agentsPage({ place: { extent }, signal }) {
  let running = false;
  const charts = region(signal, async () => {
    const limit = extent.sessions ?? sessionsAtOnce;
    const { sessions, runs } = await call("agents", { limit: limit + 1 }, signal);
    running = runs.some((run) => run.status === "running");
    if (sessions.length === 0) {
      return empty("No agent has run yet", "Each subagent that your coding agent starts is entered here, with its task, its times and how it ended. To enter one by hand:",
        command(`daybook agents start reviewer "Review the change"`));
    }
    return [
      sessions.slice(0, limit).map((session) => sessionView(session, runs.filter((run) => run.session === session.id))),
      sessions.length > limit && footing(el("button", { type: "button", name: "older", onclick: more }, "Earlier sessions")),
    ];
  });
  function more() {
    extent.sessions = (extent.sessions ?? sessionsAtOnce) + sessionsAtOnce;
    charts.redraw();
  }
  // A bar grows while its agent works, which the journal says nothing of.
  every(5000, signal, () => running && charts.redraw());
  return [heading("Agents"), await charts.ready];
}

/** @type {(session: Session, runs: Run[]) => Child} */
const sessionView = (session, runs) =>
  section([`Session ${short(session.id)}`, session.issue && `, issue ${session.issue}`],
    row(moment(session.started_at), summary(session)),
    runs.length > 0 && chart(session, runs));

/** @param {Run} run */
function periodOf(run) {
  const from = Date.parse(run.started_at ?? run.ended_at ?? "") / 1000;
  return { from, to: from + run.duration_seconds };
}

/** @type {(session: Session, runs: Run[]) => Child} */
function chart(session, runs) {
  const { length, place, timeAt, cuts } = timescale(runs.map(periodOf));
  const ticks = [0, 1, 2, 3].map((quarter) => (quarter * length) / 4).filter((at) => timeAt(at) !== undefined);
  return el("div", { class: "gantt" },
    row(null,
      cuts.length > 0 && quiet("At a dashed line, a time in which no agent ran is left out."),
      axis(length, ticks, (at) => exactClock(1000 * (timeAt(at) ?? 0)))),
    runs.map((run) => {
      const { from, to } = periodOf(run);
      return runRow(run, session, strip(length, [{ from: place(from), to: place(to), ink: inks[run.status] }], { ticks, cuts }));
    }));
}

/** @param {Session} session */
function summary({ id, runs, retries, work_seconds: work, saved_seconds: saved, progress, agents }) {
  const remaining = progress?.remaining_seconds;
  return [
    figures(
      [number(runs), runs === 1 ? "run" : "runs"],
      retries > 0 && [number(retries), retries === 1 ? "retry" : "retries"],
      [duration(work), "of work"],
      saved > 0 && [duration(saved), "saved by overlapping"],
      progress && [`${progress.done} of ${progress.total}`, remaining ? `steps, about ${duration(remaining)} to go` : "steps"]),
    quiet(joined(" · ", [
      progress && joined(" → ", agents.slice(0, progress.total).map(({ agent, status }) =>
        el("span", { class: inks[status], title: status }, `${signs[status]}\u00a0${agent}`))),
      el("a", { href: href("journal", { session: id }) }, "This session in the journal"),
    ])),
  ];
}

/** @type {(run: Run, session: Session) => string} */
function times({ started_at: start, ended_at: end }, session) {
  /** @param {string} time */
  const spell = (time) => (day(time) === day(session.started_at) ? exactClock(time) : `${day(time)} ${exactClock(time)}`);
  if (start && end) return `${spell(start)} to ${spell(end)}`;
  return start ? `from ${spell(start)}` : `ended ${spell(end ?? "")}`;
}

/** @type {(run: Run, session: Session, bar: Child) => Child} */
function runRow(run, session, bar) {
  return keyed(run.seq, row(el("a", { class: "lead", href: entryHref(run.seq) }, run.agent || "erased"),
    bar,
    run.task && el("p", { class: "brief" }, run.task),
    el("p", { class: "quiet brief" }, joined(" · ", [
      el("b", { class: inks[run.status] }, run.status),
      times(run, session),
      run.started_at && duration(run.duration_seconds),
      run.attempt > 1 && `attempt ${run.attempt}`,
      run.tools && el("span", { title: run.tools.join(", ") }, run.tools.length > 4 ? count(run.tools.length, "tool") : run.tools.join(", ")),
      run.message,
    ]))));
}
