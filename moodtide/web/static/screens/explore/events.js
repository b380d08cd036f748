// Events: which of them come first, and their lists.

import { opening } from "../../core/address.js";
import { rows } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { count, moment } from "../../core/format.js";
import { t } from "../../core/language.js";
import { eventHref, feelingOf, headlineOf, stateOf } from "../../parts/events.js";
import { empty, heading } from "../../parts/parts.js";
import { limitOf, moreLink } from "../../parts/scope.js";
import { w } from "./words.js";

const LIVE = ["emerging", "growing"];
// How much a voice counts towards the lead. A ripple that is new must not hide a crisis.
const URGENCY = { emerging: 4, growing: 2, fading: 1, over: 0.25 };
const OTHERS_SHOWN = 5;
const LIVE_SHOWN = 2; // of each state, so that the largest have room too

/**
 * The emerging, the growing and then the rest, each by size: under one limit, the large would crowd
 * out the new. Only a whole watch's events are stored, so the other filters do not apply.
 */
async function ranked({ query: { watch, from, to } }, limit) {
  const found = await rows("events", { watch, from, to, limit, order: "size", per_state: true });
  return [...LIVE.map((live) => found.filter(({ state }) => state === live)), found.filter(({ state }) => !LIVE.includes(state))];
}

/** The few that the page shows at once, the leading one first. */
export async function loadEvents(view) {
  const groups = await ranked(view, OTHERS_SHOWN + 1);
  const all = groups.flat();
  const weight = ({ voices, state }) => voices * URGENCY[state];
  const [lead] = [...all].sort((a, b) => weight(b) - weight(a));
  const live = groups.slice(0, -1).flatMap((group) => group.filter((one) => one !== lead).slice(0, LIVE_SHOWN));
  const bySize = [...all].sort((a, b) => b.voices - a.voices);
  const chosen = [...new Set([lead, ...live, ...bySize])].slice(1, OTHERS_SHOWN + 1);
  return { lead, others: all.filter((one) => chosen.includes(one)) };
}

export const otherEvents = {
  head: () => [heading(w.otherEvents), el("a", { href: opening({ show: "events" }) }, t.allEvents)],
  load: loadEvents,
  body: ({ others }) => others.length > 0 && eventList(others),
};

export const allEvents = {
  title: () => w.events,
  load: async (view) => ({ groups: await ranked(view, limitOf(view)) }),
  body({ groups }, view) {
    const found = groups.flat();
    if (!found.length) return empty(w.noEventHelp);
    const [longest] = Object.keys(URGENCY).map((one) => found.filter(({ state }) => state === one)).sort((a, b) => b.length - a.length);
    return [el("p.note", null, w.eventsOrder), eventList(found), moreLink(longest, view)];
  },
};

function eventList(events) {
  return el("ol.listing", null,
    events.map((event) =>
      el("li", { "data-key": event.id },
        el("a.event", { href: eventHref(event) },
          el("span.headline", { title: event.headline }, headlineOf(event)),
          el("span.note.about", null,
            stateOf(event), el("span", null, t.voiceCount(count(event.voices))), feelingOf(event), el("time", { datetime: event.began_at }, moment(event.began_at)),
          ),
        ),
      ),
    ),
  );
}
