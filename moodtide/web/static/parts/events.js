// How an event is named, and linked to its page.

import { readState, screenHref } from "../core/address.js";
import { el } from "../core/dom.js";
import { t } from "../core/language.js";
import { said } from "../core/text.js";
import { shareOf } from "./parts.js";

// As in an event's summary: a smaller share, or one of fewer documents, is not named.
const NOTABLE = 0.1;
const FEWEST_SCORED = 8;

/** The watch and the range go along, for the way back. `more` opens some of its posts. */
export function eventHref({ id }, more) {
  const { watch, last, from, to } = readState();
  return screenHref("event", { event: id, watch, last, from, to, ...more });
}

export function headlineOf({ headline }) {
  return headline ? said(headline) : t.untitled;
}

export function stateOf({ state }) {
  return el("span.life", { "data-state": state }, t.lives[state]);
}

export const canTell = ({ scored, neutral }) => scored >= FEWEST_SCORED && neutral != null;

/** Null where it has too few scored documents. */
export function emotionOf(event) {
  return !canTell(event) ? null : event[event.emotion] >= NOTABLE ? event.emotion : "neutral";
}

export function feelingOf(event) {
  return emotionOf(event) && shareOf(event, emotionOf(event));
}
