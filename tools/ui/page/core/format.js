// Spells numbers, times and names for reading, in the user's time zone. typed.js reads them back.

// The page is in English, and follows the customs of the user's kind of English.
const locale = navigator.languages.find((language) => /^en(-[a-z]{2})?$/i.test(language)) ?? "en-GB";

/** @param {number} n */
export const number = (n) => n.toLocaleString(locale);

/** @type {(n: number, one: string, many?: string) => string} */
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/**
 * Turns an identifier such as tech_debt into "tech debt".
 * @param {string} name
 */
export const words = (name) => name.replaceAll(/[_.]/g, " ");

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} name */
export const label = (name) => capital(words(name));

/**
 * A record that was written by hand may hold a time that is none, which is shown as it is.
 * @type {(options: Intl.DateTimeFormatOptions) => (time: string | number) => string}
 */
function dates(options) {
  const format = new Intl.DateTimeFormat(locale, options);
  return (time) => (Number.isNaN(new Date(time).getTime()) ? String(time) : format.format(new Date(time)));
}

export const day = dates({ day: "numeric", month: "short", year: "numeric" });
export const calendarDay = dates({ day: "numeric", month: "short", timeZone: "UTC" }); // of a bare date
export const longDay = dates({ dateStyle: "full" });
export const clock = dates({ timeStyle: "short", hourCycle: "h23" });
export const exactClock = dates({ timeStyle: "medium", hourCycle: "h23" });
export const moment = dates({ day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/** @param {number} seconds */
export function duration(seconds) {
  const s = Math.round(seconds);
  if (s < 60) return `${seconds < 10 ? number(Math.round(seconds * 10) / 10) : s} s`;
  if (s < 3600) return `${Math.floor(s / 60)} min${s % 60 ? ` ${s % 60} s` : ""}`;
  return `${Math.floor(s / 3600)} h ${Math.floor((s % 3600) / 60)} min`;
}

/**
 * Shortens a session's id or a commit's hash.
 * @param {string} id
 */
export const short = (id) => (/^[\da-f-]{13,}$/i.test(id) ? id.slice(0, 8) : id);

/**
 * Rounds as the commands do: the number's exact binary value, with a tie going to the even digit.
 * @type {(n: number, digits: number) => string}
 */
export function fixed(n, digits) {
  const format = new Intl.NumberFormat(locale, { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" });
  return format.format(/** @type {`${number}`} */ (n.toFixed(40)));
}

/** @param {number} rate */
export const percentage = (rate) => `${fixed(100 * rate, 0)}%`;

/** @param {number} usd */
export const dollars = (usd) => `$${fixed(usd, 4)}`;

/** @param {number} ms */
export const millis = (ms) => `${fixed(ms, 1)} ms`;
