// Text that is not the page's own: posts, words, names and the server's messages.

import { el } from "./dom.js";
import { wordedRuns } from "./messages.js";

const TIBETAN_RUN = /([\u0f00-\u0fff]+(?:\s+[\u0f00-\u0fff]+)*)/;
const HAN = /\p{Script=Han}/u;
const [CUE, MATCH] = [1, 2];

export function languageOf(text) {
  return HAN.test(text) ? "zh-Hans" : TIBETAN_RUN.test(text) ? "bo" : null;
}

/** Isolated, so that a right-to-left mark in it cannot reorder what stands around it. */
export function said(text) {
  return el("bdi", { lang: HAN.test(text) && "zh-Hans" }, scripts(text));
}

/** The server's sentences, in the page's language, which may quote a post. */
export function sentences(text) {
  return text.split(/(?<=“)([^”]+)(?=”)/).map((run, place) => (place % 2 ? said(run) : scripts(run)));
}

/** Tibetan needs a font and a line height of its own, even inside a Chinese sentence. */
function scripts(text) {
  return text.split(TIBETAN_RUN).map((run, place) => (place % 2 ? el("span", { lang: "bo" }, run) : run));
}

const BY_ROLE = {
  wording: (text) => text,
  code: (text) => el("code", null, text),
  value: (text) => (/^[ -~]*$/.test(text) ? text : said(text)),
  english: (text) => el("span", { lang: "en" }, prose(text)),
};

/** What the server said, in the page's language. */
export function message(text) {
  return el("bdi", null, wordedRuns(text).map((run) => BY_ROLE[run.role](run.text)));
}

/** A sentence with its `commands` set as code. */
export function prose(text) {
  return text.split(/`(moodtide [^`]+)`/).map((run, place) => (place % 2 ? el("code", null, run) : scripts(run)));
}

/** Where the words of `sought` stand in `text`, as `[start, end]` in code points, like `marks`. */
export function placesOf(sought, text) {
  const [letters, ...words] = [text, ...(sought.match(/[^\s"“”＂]+/g) ?? [])].map((one) =>
    [...one].map((letter) => letter.toLowerCase()),
  );
  return [...letters.keys()].flatMap((start) =>
    words
      .filter((word) => word.every((letter, step) => letters[start + step] === letter))
      .map((word) => [start, start + word.length]),
  );
}

/** The code points of `text` from `from` to `to`, with its cues marked and its matches bold. */
export function marked(text, cues, matches, from = 0, to = Infinity) {
  const letters = [...text];
  const roles = new Uint8Array(letters.length);
  // A cut before a vowel sign or a subjoined letter would break a Tibetan stack.
  const whole = (at) => {
    while (/\p{M}/u.test(letters[at] ?? "")) at++;
    return at;
  };
  for (const [role, places] of [[CUE, cues], [MATCH, matches]]) {
    for (const [start, end] of places) for (let at = start, past = whole(end); at < past; at++) roles[at] |= role;
  }
  const [first, last] = [whole(from), whole(Math.min(to, letters.length))];
  const runs = [];
  for (let at = first; at < last; at++) {
    if (runs.at(-1)?.role === roles[at]) runs.at(-1).text += letters[at];
    else runs.push({ role: roles[at], text: letters[at] });
  }
  const nodes = runs.map(({ role, text: run }) => {
    const inner = role & MATCH ? el("b", null, scripts(run)) : scripts(run);
    return role & CUE ? el("mark", null, inner) : inner;
  });
  return [first > 0 && "…", nodes, last < letters.length && "…"];
}
