// What happened, in a few sentences and four figures.

import { el } from "../../core/dom.js";
import { band, bucketSpan, count, percent } from "../../core/format.js";
import { t } from "../../core/language.js";
import { sentences } from "../../core/text.js";
import { HOUR } from "../../core/time.js";
import { emotionOf, eventHref } from "../../parts/events.js";
import { heading, seriesLabel, wordLinks } from "../../parts/parts.js";
import { duringHref, postsHref } from "./event.js";
import { w } from "./words.js";

export const summary = {
  head: () => heading(t.whatHappened),
  load: ({ event }) => event,
  body: (event) => [
    el("p.summary", null, sentences(event.summary)),
    wordLinks(event.words, (q) => eventHref(event, { q })),
    figures(event),
  ],
};

function figures(event) {
  const [peak, emotion] = [Date.parse(event.peak_at), emotionOf(event)];
  const figure = (key, href, name, value, note) =>
    el("a.key-figure", { href, "data-key": key }, el("span.note", null, name), el("strong", null, value), el("span.note", null, note));
  return el("div.key-figures", null,
    figure("documents", postsHref(event, { order: "newest" }), t.posts, count(event.documents), w.postsHelp),
    figure("voices", postsHref(event), t.voices, count(event.voices), w.voicesHelp),
    figure("peak", duringHref(event, peak, peak + HOUR), w.busiestHour, count(event.peak_documents), bucketSpan(peak, "1h")),
    emotion && figure("emotion", postsHref(event, { emotion }), seriesLabel(emotion), percent(event[emotion]),
      t.named(t.band, band(event[`${emotion}_low`], event[`${emotion}_high`])),
    ),
  );
}
