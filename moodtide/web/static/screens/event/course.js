// How it unfolded: its developments, its detection and its turning points, in the order of time.

import { screenHref } from "../../core/address.js";
import { el } from "../../core/dom.js";
import { count, moment } from "../../core/format.js";
import { t } from "../../core/language.js";
import { MINUTE } from "../../core/time.js";
import { turnChange, turnLabel, withoutEchoes } from "../../parts/episodes.js";
import { headlineOf } from "../../parts/events.js";
import { heading } from "../../parts/parts.js";
import { postList } from "../../parts/post.js";
import { duringHref } from "./event.js";

const SHOWN = 6;

export const course = {
  head: () => heading(t.eventParts.course),
  load: ({ event }) => event,
  body(event) {
    const entries = entriesOf(event);
    if (entries.length <= SHOWN + 2) return list(entries);
    const middle = entries.slice(SHOWN / 2, -SHOWN / 2);
    return el("div", null,
      list(entries.slice(0, SHOWN / 2)),
      el("details.between", null, el("summary", null, t.moreStages(middle.length)), list(middle)),
      list(entries.slice(-SHOWN / 2)),
    );
  },
};

function entriesOf(event) {
  const [began, detected] = [event.began_at, event.detected_at].map(Date.parse);
  const stage = ({ began_at: time, headline, post, voices }, place) => {
    const title = [el("span.strong", null, headlineOf({ headline })), place > 0 && el("span.note.reach", null, t.voicesByThen(count(voices)))];
    return { time, what: post ? el("details", null, el("summary", null, title), postList([post])) : title };
  };
  const turn = (one) => ({
    time: one.time, series: one.series,
    what: el("a.move.plain", { href: screenHref("explore", { watch: event.watch, turn: one.time }) },
      turnLabel(one), el("span.note", null, t.inWholeWatch(turnChange(one, "1h"))),
    ),
  });
  const detection = el("a", { href: duringHref(event, began - (began % MINUTE), detected + 1000) }, t.detectedAt(count(event.timeline[0].voices)));
  const order = ({ time }) => Math.max(began, Date.parse(time));
  return [...event.timeline.map(stage), { time: event.detected_at, what: detection }, ...withoutEchoes(event.turns).map(turn)]
    .sort((a, b) => order(a) - order(b));
}

function list(entries) {
  return el("ol.course", null,
    entries.map(({ time, series, what }) => el("li", { "data-series": series }, el("time.note", { datetime: time }, moment(time)), el("div", null, what))),
  );
}
