// Reads what a user types or pastes into a filter or an address. Whatever format.js prints is understood.

/**
 * Reads "2319", "2,319" or "entry 2,319". It returns nothing for any other text.
 * @param {string} text
 */
export function typedNumber(text) {
  const digits = /^(?:entry\s*|#)?(\d+|\d{1,3}(?:[,.'’\s]\d{2,3})*[,.'’\s]\d{3})$/i.exec(text.trim())?.[1];
  const n = Number(digits?.replaceAll(/\D/g, ""));
  return Number.isSafeInteger(n) ? n : undefined;
}

/**
 * Spells a place in the journal as the server reads it, with the zone that a time is meant in.
 * @type {(text?: string) => TypedPoint}
 */
export function typedPoint(text = "") {
  const time = text.trim()
    .replaceAll(/\s+/g, " ")
    .replace(/^[a-z]+day,? /i, "")
    .replace(/\bSept\b/i, "Sep")
    .replace(/(\d{4})(?:,| at)? (\d\d?:\d\d)$/, "$1 $2:59.999"); // what is shown at that minute counts
  return { at: String(typedNumber(text) ?? time), zone: new Intl.DateTimeFormat().resolvedOptions().timeZone };
}

/** @param {string} [text] */
export const typedSession = (text = "") => text.trim().replace(/^session\s+/i, "");
