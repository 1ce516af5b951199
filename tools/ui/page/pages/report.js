// The health report, as charts.

import { el } from "../core/dom.js";
import { calendarDay, count, dollars, fixed, label, millis, moment, number, percentage } from "../core/format.js";
import { every, region } from "../core/live.js";
import { go } from "../core/route.js";
import { call } from "../core/service.js";
import { typedNumber } from "../core/typed.js";
import { bars, columns, figures } from "../parts/charts.js";
import { choice, filters } from "../parts/filters.js";
import { ink } from "../parts/line.js";
import { empty, heading, quiet, row, section, stamp } from "../parts/notes.js";
import { memoryLink } from "../parts/text.js";

/**
 * @typedef {(series: import("../parts/charts.js").Series<Day>[], spell?: (value: number) => string) => Child} Daily
 * draws a column for each day.
 */

const periods = [["", "Last 7 days"], ["14", "Last 14 days"], ["30", "Last 30 days"]];
/** @type {Record<string, string>} */
const severities = { critical: "red", high: "red", medium: "amber", warning: "amber" };

/** @param {Visit} visit */
export async function reportPage({ query, signal }) {
  let drawnAt = 0; // the end of the activity log
  const report = region(signal, async () => {
    const days = typedNumber(query.days || "0");
    if (days === undefined) throw new Error(`“${query.days}” is not a number of days. Choose a period above.`);
    drawnAt = (await call("head", {}, signal)).activity;
    return draw(await call("report", { days, offset: -60 * new Date().getTimezoneOffset() }, signal));
  });
  // A prompt adds to the activity log, and not to the journal.
  every(1000, signal, async () => {
    const head = await call("head", {}, signal).catch(() => undefined); // The pulse reports a failure.
    if (head && head.activity !== drawnAt) await report.redraw();
  });
  const element = await report.ready;
  return [heading("Report", filters(choice("Period", "days", periods, query, (changes) => go("report", changes)))), element];
}

/** @param {Health} report */
function draw(report) {
  const { entries, findings, capture, days } = report;
  const found = findings.map(({ severity, message, advice }) => row(stamp(severity, severities[severity]), el("p", {}, message), quiet(advice)));
  const retention = report.log_since && row("The log", quiet(
    `It keeps nothing from before ${moment(report.log_since)} (`, el("code", {}, "logging.retention_days"), "), so earlier prompts and hooks are not counted."));
  if (entries === 0 && capture.requested === 0) {
    return [found, retention, empty("Nothing to report yet", "Once you have worked with a coding agent in this project, this page shows what was recalled, what was captured, and how fast the hooks were.")];
  }
  /** @type {(unknown: (day: Day) => boolean) => Daily} */
  const daily = (unknown) => (series, spell = number) => columns(days, series, { name: ({ date }) => calendarDay(date), spell, unknown });
  const fromLog = daily((day) => day.expired === true);
  const fromJournal = daily(() => false);
  return [
    el("div", { class: "record" }, found.length > 0 ? found : row(stamp("in order", "green"), "Nothing looks wrong."), retention),
    section("Recall", recallRows(report.recall, fromLog)),
    section("Hooks", hookRows(report, fromLog)),
    section("Capture", captureRows(capture, fromJournal)),
  ];
}

/** @type {(counts: Record<string, number>, inkOf: (name: string) => string) => Child} */
const counted = (counts, inkOf) =>
  bars(Object.entries(counts).sort(([, a], [, b]) => b - a).map(([name, value]) => ({ name: label(name), value, ink: inkOf(name) })), number);

/** @type {(recall: Health["recall"], daily: Daily) => Child} */
function recallRows(recall, daily) {
  const { prompts, most_recalled: most, never_recalled: never, never_recalled_count: unused } = recall;
  if (prompts === 0) return row(null, quiet("No prompt came in this period."));
  return [
    row("In all", figures([number(prompts), prompts === 1 ? "prompt" : "prompts"], [percentage(recall.recall_rate), "got a memory"], [percentage(recall.silence_rate), "were left in silence"])),
    row("Prompts a day", daily([
      { name: "recalled", ink: "green", value: (day) => day.recalled },
      { name: "silent", ink: "pale", value: (day) => day.silent },
    ])),
    recall.silent > 0 && row("Why it was silent", counted(recall.silences, () => "pale")),
    recall.spend_usd > 0 && row("The judge cost", dollars(recall.spend_usd)),
    most.length > 0 && row("Most recalled", bars(most.map((memory) => ({ name: memoryLink(memory), value: memory.count, ink: "green" })), number)),
    unused > 0 && row("Never recalled",
      el("ul", { class: "names" }, never.map((memory) => el("li", {}, memoryLink(memory)))),
      unused > never.length && quiet(`and ${count(unused - never.length, "other")}`)),
  ];
}

/** @type {(report: Health, daily: Daily) => Child} */
function hookRows({ hooks, days }, daily) {
  if (hooks.length === 0) return row(null, quiet("No hook ran in this period."));
  /** @param {Latency} hook */
  const slowest = (hook) => ({
    name: [hook.hook, quiet(`${count(hook.count, "call")}, median ${millis(hook.p50_ms)}, 99% within ${millis(hook.p99_ms)}`)],
    value: hook.p95_ms,
  });
  return [
    row("95% answered within", bars(hooks.map(slowest), millis)),
    row("The same by day, in ms", daily([{ name: "95th percentile", ink: "blue", value: (day) => day.hook_p95_ms }], (ms) => fixed(ms, 1))),
    days.some((day) => day.errors > 0) && row("Errors a day", daily([{ name: "errors", ink: "red", value: (day) => day.errors }])),
  ];
}

/** @type {(capture: Health["capture"], daily: Daily) => Child} */
function captureRows(capture, daily) {
  const { triaged, completed, failed, spend_usd: spend, outcomes, categories } = capture;
  if (triaged + completed + failed === 0) return row(null, quiet("No conversation was looked at in this period."));
  return [
    row("In all", figures([number(triaged), "stretches scored"], [number(completed), "captured"], [number(failed), "failed"], [dollars(spend), "spent"])),
    completed + failed > 0 && row("Captures a day", daily([
      { name: "completed", ink: "green", value: (day) => day.captures },
      { name: "failed", ink: "red", value: (day) => day.capture_failures },
    ])),
    spend > 0 && row("Spend a day", daily([{ name: "spent", ink: "amber", value: (day) => day.spend_usd }], dollars)),
    Object.keys(outcomes).length > 0 && row("Drafts", counted(outcomes, ink)),
    categories.length > 0 && row("Signs that led to a capture",
      bars(categories.map(({ category, scored, fired }) => ({ name: label(category), value: fired, text: `${number(fired)} of ${number(scored)}` })), number)),
  ];
}
