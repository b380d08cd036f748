// Cuts what was typed or pasted into phrases.

const MARKS = ",，、;；|\\n\\r\\t";
// A space parts two Chinese words, and stays within `Model Y` or `小米 SU7`. Quotes keep anything whole.
const PIECE = new RegExp(`\\s*["“]([^"“”\\n]*)["”]|((?:(?!(?<=\\p{sc=Han})\\s+\\p{sc=Han})[^${MARKS}])+)`, "gu");
const OPEN_QUOTE = /^\s*["“][^"“”]*$/;
const MARK = new RegExp(`[${MARKS}]`);

export function phrasesIn(text) {
  return [...text.matchAll(PIECE)].map(([, quoted, plain]) => (quoted ?? plain).trim().replace(/\s+/g, " ")).filter(Boolean);
}

/** Whether a mark has ended a phrase. */
export const isParted = (text) => !OPEN_QUOTE.test(text) && MARK.test(text.replace(/["“][^"“”\n]*["”]/g, ""));

/** Case makes no difference to a watch. */
export function joined(phrases, more) {
  const all = [...phrases, ...more];
  const first = (phrase) => all.findIndex((one) => one.toLowerCase() === phrase.toLowerCase());
  return all.filter((phrase, place) => place < phrases.length || first(phrase) === place);
}
