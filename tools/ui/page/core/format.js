// Spells numbers, times and names for reading, in the user's own locale and time zone.

export const number = (n) => n.toLocaleString();

export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/** Turns an identifier such as tech_debt into "tech debt". */
export const words = (name) => name.replaceAll(/[_.]/g, " ");

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const label = (name) => capital(words(name));

// A record that was written by hand may hold a time that is none, which is shown as it is.
function dates(options) {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (time) => (Number.isNaN(new Date(time).getTime()) ? time : format.format(new Date(time)));
}

export const day = dates({ day: "numeric", month: "short", year: "numeric" });
export const calendarDay = dates({ day: "numeric", month: "short", timeZone: "UTC" }); // of a bare date
export const longDay = dates({ dateStyle: "full" });
export const clock = dates({ timeStyle: "short", hourCycle: "h23" });
export const moment = dates({ dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

export function duration(seconds) {
  const s = Math.round(seconds);
  if (s < 60) return `${seconds < 10 ? number(Math.round(seconds * 10) / 10) : s} s`;
  if (s < 3600) return `${Math.floor(s / 60)} min${s % 60 ? ` ${s % 60} s` : ""}`;
  return `${Math.floor(s / 3600)} h ${Math.floor((s % 3600) / 60)} min`;
}

/** Shortens a session's id or a commit's hash. */
export const short = (id) => (/^[\da-f-]{13,}$/i.test(id) ? id.slice(0, 8) : id);

export const percentage = (rate) => rate.toLocaleString(undefined, { style: "percent" });

export const dollars = (usd) => usd.toLocaleString(undefined, { style: "currency", currency: "USD" });

export const millis = (ms) => `${ms.toLocaleString(undefined, { maximumFractionDigits: ms < 10 ? 1 : 0 })} ms`;
