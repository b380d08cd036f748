// The page's own words, in the language that the address asks for, or else the last one chosen, or
// else the browser's.

import en from "./en.js";
import { stored } from "./stored.js";
import zh from "./zh.js";

const chosen = stored("localStorage", "language");

/** The words that several screens share. */
export let t = en;

export function setLanguage(asked) {
  if (["zh", "en"].includes(asked)) chosen.set(asked);
  t = (chosen.get() ?? navigator.language).startsWith("zh") ? zh : en;
  document.documentElement.lang = t.tag;
}

/** A screen's own words, which read like `t`. Each words.js exports one of these as `w`. */
export function wordsIn(languages) {
  return new Proxy(languages, { get: (_, key) => languages[t.language][key] });
}
