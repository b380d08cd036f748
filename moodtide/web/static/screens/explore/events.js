// Events: which of them come first, how one is named and linked, and their lists.

import { opening } from "../../core/address.js";
import { rows } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { count, moment } from "../../core/format.js";
import { t } from "../../core/language.js";
import { empty, heading, shareOf } from "../../parts/parts.js";
import { limitOf, moreLink } from "./scope.js";
import { said } from "../../core/text.js";

const LIVE = ["emerging", "growing"];
// How much a voice counts towards the lead. A ripple that is new must not hide a crisis.
const URGENCY = { emerging: 4, growing: 2, fading: 1, over: 0.25 };
const CONTENDERS = 20;
const OTHERS_SHOWN = 5;
const LIVE_SHOWN = 2; // of each state, so that the largest have room too
// As in an event's summary: a smaller share, or one of fewer documents, is not named.
const NOTABLE = 0.1;
const FEWEST_SCORED = 8;

/** Only a whole watch's events are stored, so the other filters do not apply. */
function largest({ query: { watch, from, to } }, limit, state) {
  return rows("events", { watch, from, to, state, limit, order: "size" });
}

/** The emerging, the growing and then the rest, each by size. Asked together, the large would crowd out the new. */
function ranked(view, limit) {
  return Promise.all([...LIVE, ["fading", "over"]].map((state) => largest(view, limit, state)));
}

/** An event may change its state between two answers. */
const once = (events) => [...new Map(events.map((one) => [one.id, one])).values()];

/** The few that the page shows at once, the leading one first. */
export async function loadEvents(view) {
  const groups = await ranked(view, CONTENDERS);
  const all = once(groups.flat());
  const weight = ({ voices, state }) => voices * URGENCY[state];
  const [lead] = [...all].sort((a, b) => weight(b) - weight(a));
  const live = groups.slice(0, -1).flatMap((group) => group.filter((one) => one !== lead).slice(0, LIVE_SHOWN));
  const bySize = [...all].sort((a, b) => b.voices - a.voices);
  const chosen = [...new Set([lead, ...live, ...bySize])].slice(1, OTHERS_SHOWN + 1);
  return { lead, others: all.filter((one) => chosen.includes(one)) };
}

export const otherEvents = {
  head: () => [heading(t.otherEvents), el("a", { href: opening({ show: "events" }) }, t.allEvents)],
  load: loadEvents,
  body: ({ others }, view) => others.length > 0 && eventList(others, view),
};

export const allEvents = {
  title: () => t.events,
  load: async (view) => ({ groups: await ranked(view, limitOf(view)) }),
  body({ groups }, view) {
    const found = once(groups.flat());
    if (!found.length) return empty(t.noEventHelp);
    const [longest] = [...groups].sort((a, b) => b.length - a.length);
    return [el("p.note", null, t.eventsOrder), eventList(found, view), moreLink(longest, view)];
  },
};

function eventList(events, { state }) {
  return el("ol.listing", null,
    events.map((event) =>
      el("li", { "data-key": event.id },
        el("a.event", { href: eventHref(event), "aria-current": event.id === state.event && "true" },
          el("span.headline", { title: event.headline }, headlineOf(event)),
          el("span.note.about", null,
            stateOf(event), el("span", null, t.voiceCount(count(event.voices))), feelingOf(event), el("time", { datetime: event.began_at }, moment(event.began_at)),
          ),
        ),
      ),
    ),
  );
}

export function eventHref({ id }, more) {
  return opening({ event: id, ...more });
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
