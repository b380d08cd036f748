// How an attempt to send went, with what to try next.

import { el } from "../../core/dom.js";
import { message } from "../../core/text.js";
import { notice } from "../../parts/parts.js";
import { w } from "./words.js";

// The failures that a type's advice is about: a chat's own refusal, or no line to a mail server.
const ANSWERED = /^(code -?\d|HTTP [2-4])/;
const UNREACHED = /^(its TLS|no answer|the host)/;

/** The outbox has a word of its own before each, which the page says with a colour. */
export const reasonOf = (failure) => failure.replace(/^(needs mending|failed): /, "");

export function trouble(type, failure) {
  const reason = reasonOf(failure);
  const advice = (type === "mail" ? UNREACHED : ANSWERED).test(reason) && w.advice[type];
  return [el("p.reason", null, message(reason)), advice && el("p", null, advice)];
}

export function outcome(type, { failure }) {
  if (!failure) return verdict("good", w.testSent, el("p", null, type === "mail" ? w.lookInMail : w.lookThere));
  return verdict("bad", w.testFailed, trouble(type, failure));
}

export function verdict(level, title, ...details) {
  return notice(level, [el("p.strong", null, title), details]);
}
