// The events that are not over: those of the watches, and those that no watch has.

import { downloadMenu } from "../../charts/downloads.js";
import { screenHref } from "../../core/address.js";
import { el } from "../../core/dom.js";
import { count, moment } from "../../core/format.js";
import { t } from "../../core/language.js";
import { said } from "../../core/text.js";
import { emotionOf, eventHref, feelingOf, headlineOf, stateOf } from "../../parts/events.js";
import { empty, heading, icon } from "../../parts/parts.js";
import { askEvents, hasWatches, leadingEvents } from "./facts.js";
import { hourBars, sparkPicture } from "./sparklines.js";
import { w } from "./words.js";

const MOST_ELSEWHERE = 3;
const WATCHES_NAMED = 3;

export const events = {
  head: (view) => head(hasWatches(view) ? w.watchedEvents : w.allEvents, async () => (await leadingEvents(view)).told),
  load: leadingEvents,
  body: ({ told, rising, fading }, view) => [
    told.length ? list(told) : empty(hasWatches(view) ? w.noWatchedEvent : w.noEvent),
    told.length > 0 && el("p.note.foot", null, w.eventCounts(told.length, rising + fading)),
  ],
};

const othersTold = async () => (await askEvents()).elsewhere.told.slice(0, MOST_ELSEWHERE);

export const elsewhere = {
  head: () => head(w.elsewhere, othersTold),
  load: othersTold,
  body: (told) => [
    told.length ? list(told) : empty(w.noneElsewhere),
    el("a.foot", { href: screenHref("explore", { watch: "all", last: "24h", show: "events" }) }, t.allEvents),
  ],
};

function head(title, load) {
  const lineOf = ({ event, hours }) => ({
    label: event.headline || t.untitled, values: hours, series: colourOf(event),
    text: `${t.lives[event.state]} · ${t.voiceCount(count(event.voices))}`,
  });
  async function picture() {
    const told = await load();
    const emotions = new Set(told.map(({ event }) => emotionOf(event)).filter(Boolean));
    const legend = [...emotions].map((series) => ({ label: t.series[series], series, shape: "box" }));
    return sparkPicture({ title, note: w.eventBars, lines: told.map(lineOf), legend });
  }
  return [
    heading(title),
    downloadMenu({
      name: title,
      picture,
      rows: async () => (await load()).map(({ event, watches, hours }) => ({ ...event, watches, hours })),
    }),
  ];
}

const colourOf = (event) => emotionOf(event) ?? "volume";

function list(told) {
  return el("ol.stories", null, told.map(({ event, watches, hours }) => {
    const own = watches.filter((name) => name !== "all");
    return el("li", { "data-key": event.id },
      el("a.story", { href: eventHref(event), title: event.summary },
        el("span.subject", null, stateOf(event), headlineOf(event)),
        el("span.note.detail", null,
          own.length > 0 && el("span.whose", null, icon("eye"), said(own.slice(0, WATCHES_NAMED).join(" · ")), own.length > WATCHES_NAMED && ` +${own.length - WATCHES_NAMED}`),
          el("span", null, t.voiceCount(count(event.voices))),
          feelingOf(event) ?? el("span", null, w.since(moment(event.began_at))),
        ),
        hourBars(hours, colourOf(event)),
      ),
      !own.length && event.words.length > 0 && watchButton(event),
    );
  }));
}

function watchButton({ words: [word] }) {
  const label = w.watchThis(word);
  return el("a.btn.btn-plain.btn-sm", { href: screenHref("watches", { words: word }), title: label, "aria-label": label }, icon("plus-lg"), el("span", null, w.follow));
}
