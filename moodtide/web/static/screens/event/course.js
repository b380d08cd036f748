// How it unfolded: its developments, its detection and its turning points, in the order of time.

import { screenHref } from "../../core/address.js";
import { el } from "../../core/dom.js";
import { count, moment } from "../../core/format.js";
import { MINUTE } from "../../core/time.js";
import { turnChange, turnLabel, withoutEchoes } from "../../parts/episodes.js";
import { headlineOf } from "../../parts/events.js";
import { heading } from "../../parts/parts.js";
import { postList } from "../../parts/post.js";
import { duringHref } from "./event.js";
import { w } from "./words.js";

const SHOWN = 6;

export const course = {
  head: () => heading(w.eventParts.course),
  load: ({ event }) => event,
  body(event) {
    const entries = entriesOf(event);
    if (entries.length <= SHOWN + 2) return list(entries);
    const middle = entries.slice(SHOWN / 2, -SHOWN / 2);
    return el("div", null,
      list(entries.slice(0, SHOWN / 2)),
      el("details.between", null, el("summary", null, w.moreStages(middle.length)), list(middle)),
      list(entries.slice(-SHOWN / 2)),
    );
  },
};

function entriesOf(event) {
  const began = Date.parse(event.began_at);
  const detection = (time, voices) =>
    el("a", { href: duringHref(event, began - (began % MINUTE), Date.parse(time) + 1000) }, w.detectedAt(count(voices)));
  const stage = ({ began_at: time, detected_at: detected, headline, post, voices }) => ({
    time,
    what: el("details", null,
      el("summary", null, el("span.strong", null, headlineOf({ headline }))),
      post && postList([post]),
      el("p.note", null, moment(detected), " · ", detection(detected, voices)),
    ),
  });
  const turn = (one) => ({
    time: one.time, series: one.series,
    what: el("a.move.plain", { href: screenHref("explore", { watch: event.watch, turn: one.time }) },
      turnLabel(one), el("span.note", null, w.inWholeWatch(turnChange(one, "1h"))),
    ),
  });
  const order = ({ time }) => Math.max(began, Date.parse(time));
  const detected = { time: event.detected_at, what: detection(event.detected_at, event.timeline[0].voices) };
  return [...event.timeline.map(stage), detected, ...withoutEchoes(event.turns).map(turn)].sort((a, b) => order(a) - order(b));
}

function list(entries) {
  return el("ol.course", null,
    entries.map(({ time, series, what }) => el("li", { "data-series": series }, el("time.note", { datetime: time }, moment(time)), el("div", null, what))),
  );
}
