// One event in full: its sentences, viewpoints, feeling, course and posts.

import { opening } from "../../core/address.js";
import { rows } from "../../core/api.js";
import { chart } from "../../charts/chart.js";
import { el } from "../../core/dom.js";
import { turnChange, turnLabel, withoutEchoes } from "./episodes.js";
import { canTell, eventHref, headlineOf, stateOf } from "./events.js";
import { band, count, moment, percent } from "../../core/format.js";
import { timed, volumeLane } from "../../charts/lanes.js";
import { t } from "../../core/language.js";
import { seriesLabel, wordLinks } from "../../parts/parts.js";
import { postList } from "../../parts/post.js";
import { withinEvent } from "./scope.js";
import { sentences } from "../../core/text.js";
import { HOUR, MINUTE, bucketEnd, bucketStart, shortIso } from "../../core/time.js";
import { EMOTIONS } from "../../core/view.js";
import { viewpointList } from "./viewpoints.js";

const SHORT = 6 * HOUR; // a shorter event is charted by five minutes
const STAGES_SHOWN = 8;
const SOUGHT = /[\p{L}\p{N}]{6,12}/u; // enough of a copied text to find its copies

// As in the summary: a few copies among many posts are no campaign.
const isOrganised = ({ copies, documents }) => copies >= 5 && copies >= documents / 10;
const grainOf = (event) => (Date.parse(event.last_at) - Date.parse(event.began_at) < SHORT ? "5m" : "1h");
const during = (event, from, to) => eventHref(event, { show: "posts", during: `${shortIso(from)}/${shortIso(to)}` });
const block = (key, ...content) => el("div.block", { "data-key": key }, el("h3", null, t.eventParts[key]), content);

export const event = withinEvent({
  title: () => t.event,
  load: async (_, found) => ({ trend: await rows("trend", { event: found.id, every: grainOf(found) }) }),
  body: ({ event: found, trend }) => [
    el("h3.answer", null, headlineOf(found)),
    el("p.about", null,
      stateOf(found),
      el("a", { href: eventHref(found, { show: "posts" }) }, t.documentCount(count(found.documents)), " · ", t.voiceCount(count(found.voices))),
    ),
    el("p.summary", null, sentences(found.summary)),
    block("viewpoints", viewpointList(found.viewpoints)),
    canTell(found) && block("feeling", feeling(found)),
    block("course", volume(found, trend), course(found)),
    found.copied && block(isOrganised(found) ? "copying" : "copied", copying(found)),
    found.earliest && block("earliest", postList([found.earliest])),
    found.furthest.length > 0 && block("furthest", postList(found.furthest)),
    found.words.length > 0 && block("words", wordLinks(found.words)),
  ],
});

function feeling(found) {
  const across = (from, to) => ({ left: `${100 * from}%`, width: `${100 * (to - from)}%` });
  return [
    el("div.feelings", null,
      [...EMOTIONS].sort((a, b) => found[b] - found[a]).map((emotion) =>
        el("a.feeling", { href: eventHref(found, { show: "posts", emotion }), "data-series": emotion, "data-key": emotion },
          seriesLabel(emotion),
          el("span.range", null,
            el("span", { style: across(found[`${emotion}_low`], found[`${emotion}_high`]) }),
            el("b", { style: across(found[emotion], found[emotion]) }),
          ),
          el("span.figures", null, percent(found[emotion])),
          el("span.figures.note", null, band(found[`${emotion}_low`], found[`${emotion}_high`])),
        ),
      ),
    ),
    el("p.note", null, t.feelingOf[found.mood_kind](count(found.scored))),
  ];
}

function volume(found, trend) {
  const every = grainOf(found);
  const buckets = timed(trend, every);
  return chart({
    label: t.eventChart, every, buckets, gaps: [],
    start: bucketStart(Date.parse(found.began_at), every),
    end: bucketEnd(Math.max(Date.parse(found.last_at), Date.parse(found.began_at) + HOUR), every),
    lanes: [volumeLane(buckets, 56)],
    describe: (row) => [[t.documents, count(row.documents)]],
    hrefOf: ({ start, end }) => during(found, start, end),
  });
}

/** Its developments, its detection and its turning points, in the order of time. */
function course(found) {
  const [began, detected] = [found.began_at, found.detected_at].map(Date.parse);
  const stage = ({ began_at: time, headline, post }) => [
    time,
    post ? el("details", null, el("summary", null, headlineOf({ headline })), postList([post])) : headlineOf({ headline }),
  ];
  const turnHref = ({ time }) => opening({ turn: time, watch: found.watch, every: "1h", kind: null, source: null });
  const entries = [
    ...found.timeline.map(stage),
    [found.detected_at, el("a", { href: during(found, began - (began % MINUTE), detected + 1000) }, t.detectedAt(count(found.timeline[0].voices)))],
    ...withoutEchoes(found.turns).map((turn) => [
      turn.time,
      el("a.move.plain", { href: turnHref(turn) }, turnLabel(turn), el("span.figures", null, turnChange(turn, "1h"))),
    ]),
  ].sort(([a], [b]) => Math.max(began, Date.parse(a)) - Math.max(began, Date.parse(b)));
  const list = (some) => el("ol.course", null, some.map(([time, what]) => el("li", null, el("time.note", { datetime: time }, moment(time)), what)));
  if (entries.length <= STAGES_SHOWN + 2) return list(entries);
  const half = STAGES_SHOWN / 2;
  const middle = entries.slice(half, -half);
  return [
    list(entries.slice(0, half)),
    el("details", null, el("summary", null, t.moreStages(middle.length)), list(middle)),
    list(entries.slice(-half)),
  ];
}

function copying(found) {
  const told = t.copies(count(found.copies), percent(found.copies / found.documents));
  const [q] = SOUGHT.exec(found.copied.text.replace(/#[^#]*#/g, " ")) ?? [];
  return [el("p", null, q ? el("a", { href: eventHref(found, { q }) }, told) : told), postList([found.copied])];
}
