// Lays the runs of a session on a line from which long idle times are cut, so that short runs stay visible.

/** @typedef {{ from: number, to: number }} Period in seconds */

/**
 * @typedef {object} Timescale
 * @property {number} length of the line
 * @property {(time: number) => number} place says where a time within some period lies on the line
 * @property {(place: number) => number | undefined} timeAt is the reverse, and has no answer within a cut
 * @property {number[]} cuts the middle of each, on the line
 */

/**
 * Joins the periods that overlap.
 * @param {Period[]} periods
 */
function busyPeriods(periods) {
  /** @type {Period[]} */
  const busy = [];
  for (const { from, to } of periods.toSorted((a, b) => a.from - b.from)) {
    const last = busy.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else busy.push({ from, to });
  }
  return busy;
}

/** @type {(periods: Period[]) => Timescale} */
export function timescale(periods) {
  const busy = busyPeriods(periods);
  const work = Math.max(1, busy.reduce((sum, { from, to }) => sum + to - from, 0));
  const longestGap = work / Math.max(10, 2 * busy.length); // so the gaps take a third of the line at most

  // A stretch is a period that is drawn to scale, from the place called at.
  const stretches = [{ ...busy[0], at: 0 }];
  for (const period of busy.slice(1)) {
    const last = stretches[stretches.length - 1];
    if (period.from - last.to <= longestGap) last.to = period.to;
    else stretches.push({ ...period, at: last.at + last.to - last.from + longestGap });
  }
  /** @param {number} time */
  function place(time) {
    const { from, at } = stretches.findLast((stretch) => stretch.from <= time) ?? stretches[0];
    return at + time - from;
  }
  /** @param {number} place */
  function timeAt(place) {
    const { from, to, at } = stretches.findLast((stretch) => stretch.at <= place) ?? stretches[0];
    return from + place - at <= to ? from + place - at : undefined;
  }
  return { length: Math.max(1, place(busy[busy.length - 1].to)), place, timeAt, cuts: stretches.slice(1).map(({ at }) => at - longestGap / 2) };
}
