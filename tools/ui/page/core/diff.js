// Compares two sequences, and two texts word by word.

// Past this many pairs of items, what differs is reported as replaced whole.
const mostPairs = 1_000_000;

/** @typedef {{ change: "same" | "removed" | "added", items: string[] }} Stretch */

/** @type {(before: string[], after: string[]) => Stretch[]} */
export function diff(before, after) {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  /** @param {string[]} items */
  const middle = (items) => items.slice(head, items.length - tail);
  /** @type {Stretch[]} */
  const runs = [
    { change: "same", items: before.slice(0, head) },
    ...align(middle(before), middle(after)),
    { change: "same", items: before.slice(before.length - tail) },
  ];
  return runs.filter((run) => run.items.length > 0);
}

/**
 * Follows a longest common subsequence. Between two common items, removals come first.
 * @type {(a: string[], b: string[]) => Stretch[]}
 */
function align(a, b) {
  if (a.length * b.length > mostPairs) return [{ change: "removed", items: a }, { change: "added", items: b }];
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  /** @type {Stretch[]} */
  const runs = [];
  /** @type {(change: Stretch["change"], item: string) => unknown} */
  const add = (change, item) => (runs.at(-1)?.change === change ? runs.at(-1)?.items.push(item) : runs.push({ change, items: [item] }));
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) {
      add("same", a[i++]);
      j++;
    } else if (j === b.length || (i < a.length && common[i + 1][j] >= common[i][j + 1])) {
      add("removed", a[i++]);
    } else {
      add("added", b[j++]);
    }
  }
  return runs;
}

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/**
 * A word keeps the space after it, or every space would match and chop a rewritten phrase to bits.
 * @param {string} text
 */
function wordsOf(text) {
  const words = [];
  for (const { segment } of segmenter.segment(text)) {
    if (segment === " " && words.length > 0) words[words.length - 1] += segment;
    else words.push(segment);
  }
  return words;
}

/** @type {(before: string, after: string) => Stretch[]} */
export const diffWords = (before, after) => diff(wordsOf(before), wordsOf(after));
