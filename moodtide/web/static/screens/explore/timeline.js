// The main chart: polarity, the emotions and volume, with events, turning points and gaps.

import { opening } from "../../core/address.js";
import { rows } from "../../core/api.js";
import { chart } from "../../charts/chart.js";
import { scopeText, watchName } from "../../parts/controls.js";
import { el } from "../../core/dom.js";
import { episodeHref, isAt, loadEpisodes, turnName, withoutEchoes } from "../../parts/episodes.js";
import { emotionOf, eventHref } from "../../parts/events.js";
import { loadEvents } from "./events.js";
import { count, moment, span } from "../../core/format.js";
import { emotionLane, figuresOf, polarityLane, timed, volumeLane } from "../../charts/lanes.js";
import { t } from "../../core/language.js";
import { emotionPicker, empty, heading } from "../../parts/parts.js";
import { shortIso } from "../../core/time.js";
import { EMOTIONS, FILTERS, oneOf } from "../../core/view.js";
import { w } from "./words.js";

export const timeline = {
  head: (view) => [
    el("div.titles", null, heading(span(view.start, view.end)), el("span.note", null, view.project.timezone)),
    emotionPicker(w.singleOut, "series", view.state.series),
  ],
  load: (view) =>
    Promise.all([
      rows("trend", { ...view.query, every: view.every }), loadEpisodes(view), rows("gaps", view.query),
      loadEvents(view).catch(() => ({ others: [] })), // their own panels say what is wrong
    ]),
  body([trend, episodes, gaps, { lead, others }], view) {
    if (!trend.length && !gaps.length) {
      const { first, last } = view.watch;
      return [
        empty([t.nothingInRange, " ", first && w.documentsRun(span(first, last))]),
        el("a.more", { href: opening({ from: null, to: null, last: "all", ...Object.fromEntries(FILTERS.map((key) => [key, null])) }) }, w.showEverything),
      ];
    }
    const { start, every } = view;
    const buckets = timed(trend, every);
    const single = oneOf(view.state.series, EMOTIONS);
    const markers = episodes.flatMap((episode) => markersOf(episode, single, view));
    const lanes = [polarityLane(buckets, 128), emotionLane(buckets, 150, single), volumeLane(buckets, 70)];
    return [
      chart({
        title: watchName(view.name), note: scopeText(view), key: false, label: w.chart, start, end: endOf(view, buckets, gaps), every, buckets, gaps, markers, describe: figuresOf,
        lanes: lanes.filter(Boolean),
        stretches: [lead, ...others].filter(Boolean).map((one) => stretchOf(one)),
        picked: view.bucket,
        hrefOf: (bucket) => opening({ bucket: shortIso(bucket.start), every: view.state.every }),
        zoomHref: (from, to) => opening({ from: shortIso(from), to: shortIso(to), last: null, every: null }),
      }),
      el("p.note.total", null, w.documentCount(count(trend.reduce((sum, row) => sum + row.documents, 0))), !view.filters.kind && [" · ", t.withNews]),
      el("p.note.key", null,
        Object.entries({ average: "band", raw: "speck", turn: "turn", provisional: "provisional", gap: "gap" }).map(([name, shape]) => el(`span.key-${shape}`, null, t.key[name])),
        el("span.hint", null, w.chartHint),
      ),
    ];
  },
};

/** A part that asks once the chart has its data, so that the server works for it while Plotly draws. */
export const afterChart = (part) => ({
  ...part,
  load: (view, early) => timeline.load(view).catch(() => null).then(() => part.load(view, early)),
});

/** With room to show a gap that began where the documents end. */
function endOf({ start, end, follows }, buckets, gaps) {
  const last = Math.max(end, buckets.at(-1)?.end ?? 0);
  const missed = Math.max(...gaps.map((gap) => (gap.ends_at ? Date.parse(gap.ends_at) : Date.now())));
  return follows && missed > last ? Math.min(missed, last + (last - start) / 10) : last;
}

function stretchOf(event) {
  return {
    key: event.id, from: Date.parse(event.began_at), to: Date.parse(event.last_at), title: event.headline || t.untitled,
    series: emotionOf(event) ?? "volume", href: eventHref(event),
  };
}

function markersOf(episode, single, view) {
  const turns = single
    ? episode.turns.filter(({ series }) => series === single || !EMOTIONS.includes(series))
    : withoutEchoes(episode.turns);
  return turns.map((turn) => ({
    ...turn,
    href: episodeHref(episode, view),
    label: `${turnName(turn)}, ${moment(turn.time, view.every)}`,
    current: isAt(episode, view.turn),
  }));
}
