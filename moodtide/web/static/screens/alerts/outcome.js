// How an attempt to send went, with what to try next.

import { el } from "../../core/dom.js";
import { message } from "../../core/text.js";
import { icon } from "../../parts/parts.js";
import { w } from "./words.js";

// The service itself said no, which it does for the few reasons that the advice lists.
const ANSWERED = /^(needs mending: |failed: )?(code -?\d|HTTP [2-4])/;

export function trouble(type, failure) {
  const advice = ANSWERED.test(failure) && w.advice[type];
  return [el("span.reason", null, message(failure)), advice && el("span.advice", null, advice)];
}

export function outcome(type, { failure }) {
  if (!failure) return verdict("good", w.testSent, el("span.advice", null, type === "mail" ? w.lookInMail : w.lookThere));
  return verdict("bad", w.testFailed, trouble(type, failure));
}

export function verdict(level, title, ...details) {
  return el("div.verdict", { "data-level": level },
    icon(level === "good" ? "check-circle-fill" : "exclamation-triangle-fill"),
    el("p", null, el("span.strong", null, title), details),
  );
}
