// The answer: a paragraph on each side, then volume over time, feeling, and the words that differ.

import { rankedBars } from "../../charts/bars.js";
import { chart } from "../../charts/chart.js";
import { lineSeries, linesLane } from "../../charts/lanes.js";
import { href, queryString, screenHref } from "../../core/address.js";
import { ask, askCall } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { bucketSpan, count, percent, span } from "../../core/format.js";
import { t } from "../../core/language.js";
import { said, sentences } from "../../core/text.js";
import { bucketEnd, bucketStart, iso } from "../../core/time.js";
import { EMOTIONS } from "../../core/view.js";
import { scopeText, watchName } from "../../parts/controls.js";
import { FEELINGS, barOf, postsHref } from "../../parts/measures.js";
import { fact, gate, heading, warning } from "../../parts/parts.js";
import { KEYS, sidesOf } from "./sides.js";
import { w } from "./words.js";

export const comparison = {
  head: () => null,
  subject: ({ by, query, state }) => [by, query, state.against, KEYS.map((key) => state[key])],
  async load(view) {
    const { by, every, filters, start, end } = view;
    const { sides } = await sidesOf(view);
    if (sides.length < 2) return { sides: [], isAlone: true };
    const range = by === "period" ? {} : { from: iso(start), to: iso(end) };
    const asked = { ...filters, ...range, by, every, sides: sides.map(({ value }) => value), language: t.language };
    const [{ rows, volumes, warnings }, { rows: gaps }] = await Promise.all([
      askCall("compare/sides", { parameters: [...new URLSearchParams(queryString(asked))] }), ask("gaps", view.query),
    ]);
    return { warnings, gaps, sides: rows.map((row, place) => ({ ...sides[place], row, volume: volumes[place], series: lineSeries(place) })) };
  },
  body({ sides, gaps, warnings, isAlone }, view) {
    if (isAlone) return alone(view);
    const cautions = warnings.map(warning);
    if (!sides.length) return [cautions, gate("search", t.nothingInRange, w.widen)];
    const posts = ({ keys, row }, series, more) => postsHref({ ...view.filters, ...keys, ...more }, [row.start, row.end], series);
    // A chart over time names its own range.
    const noteWith = (range) => [view.by !== "watch" && watchName(view.name), range, scopeText(view)].filter(Boolean).join(" · ");
    return [
      cautions,
      el("div.cards", { "data-sides": sides.length }, sides.map((side) => card(side, sides, posts, view))),
      el("section.volume", null, heading(w.volume), view.by === "period" && el("p.note", null, w.overlaid), volumeChart(sides, gaps, noteWith(null), view)),
      el("section.feelings", null, heading(w.feeling), !view.filters.kind && newsNote(), feelings(sides, noteWith(view.by !== "period" && span(view.start, view.end)), posts)),
      el("section.apart", null, heading(w.words), el("p.note", null, w.wordsHelp), words(sides, posts)),
    ];
  },
};

function alone({ by }) {
  const [next, label] = by === "watch" ? [screenHref("watches", { new: 1 }), t.newWatch] : [screenHref("files"), t.addFile];
  return gate("columns-gap", w.alone[by], w.aloneHelp[by],
    el("a.btn.btn-primary", { href: next }, label),
    el("a.btn.btn-plain", { href: href({ by: "period" }) }, w.tryPeriods),
  );
}

const nameOf = ({ label, series }) => el("span.series", { "data-series": series }, said(label));

function card(side, sides, posts, { every }) {
  const { row, series, keys } = side;
  // The query's sentences know a side as it is typed.
  const labelOf = (name) => sides.find((one) => one.row.side === name)?.label ?? name;
  const summary = row.summary.replace(/(?<=“)[^”]+(?=”)/g, labelOf);
  const peak = Date.parse(row.peak_at);
  return el("section.card-of-side", { "data-series": series, "data-key": series },
    el("h2", null, nameOf(side)),
    el("dl.facts", null, fact(t.posts, el("a", { href: posts(side) }, count(row.documents))), fact(t.voices, count(row.voices)), fact(w.share, percent(row.share))),
    el("div.part", { "aria-hidden": "true" }, el("i", { style: { width: `${100 * row.share}%` } })),
    el("p.told", null, sentences(summary)),
    row.peak_at && el("a.peak", { href: posts({ keys, row: { start: peak, end: bucketEnd(peak, every) } }) }, w.peak(bucketSpan(peak, every))),
  );
}

/** Periods are laid over the first one. An hour without a document counts as none. */
function volumeChart(sides, gaps, note, { start, end, every }) {
  const lines = sides.map(({ label, series, row, volume }) => {
    const counts = new Map(volume.map(({ time, documents }) => [Date.parse(time), documents]));
    const own = stepsOf(Date.parse(row.start), Date.parse(row.end), every);
    const buckets = stepsOf(start, end, every).map((step, place) => ({ ...step, time: own[place] && iso(own[place].start), documents: counts.get(own[place]?.start) ?? 0 }));
    return { label, series, buckets };
  });
  const buckets = lines[0].buckets.map((bucket, place) => ({ ...bucket, place }));
  return chart({
    title: w.volume, note, label: w.chart, start, end, every, buckets, gaps,
    lanes: [linesLane({ title: w.perStep[every], height: 190, lines, valueOf: ({ documents }) => documents, format: count })],
    describe: ({ place }) => lines.map((line) => [line.label, count(line.buckets[place].documents), line.series]),
    rows: () => lines.flatMap((line) => line.buckets.map(({ time, documents }) => ({ side: line.label, time, documents }))),
  });
}

function stepsOf(from, to, every) {
  const steps = [];
  for (let start = bucketStart(from, every); start < to; start = steps.at(-1).end) {
    const end = bucketEnd(start, every);
    steps.push({ start, end, middle: (start + end) / 2 });
  }
  return steps;
}

const newsNote = () => el("p.note", null, w.withNews(el("a", { href: href({ kind: "personal" }) }, w.peopleOnly)));

/** The emotions share one scale. */
function feelings(sides, note, posts) {
  const known = FEELINGS.filter((series) => sides.some(({ row }) => row[series] != null));
  if (!known.length) return el("p.empty", null, w.noFeeling);
  const most = Math.max(...sides.flatMap(({ row }) => EMOTIONS.map((one) => row[`${one}_high`] ?? 0)));
  return [
    el("p.note", null, w.feelingHelp),
    el("div.multiples", null, known.map((series) => rankedBars({
      title: series === "polarity" ? t.lanes.polarity : t.series[series], note, most: series === "polarity" ? null : most,
      bars: sides.map((side) => ({ ...barOf(side.row, series), label: side.label, series: side.series, href: posts(side, series) })),
    }))),
  ];
}

function words(sides, posts) {
  return el("dl.lists", null, sides.map((side) => el("div", { "data-key": side.series, "data-series": side.series },
    el("dt", null, nameOf(side)),
    el("dd.chips", null,
      side.row.words.map((word) => el("a", { href: posts(side, null, { q: word }) }, said(word))),
      !side.row.words.length && el("span.note", null, w.noWords),
    ),
  )));
}
