// How many documents a watch would hold, when they were posted, and some of them.

import { chart } from "../../charts/chart.js";
import { timed, volumeLane } from "../../charts/lanes.js";
import { href } from "../../core/address.js";
import { el } from "../../core/dom.js";
import { bucketSpan, count, moment, span } from "../../core/format.js";
import { t } from "../../core/language.js";
import { languageOf, marked } from "../../core/text.js";
import { shortIso } from "../../core/time.js";
import { empty, heading, outwardLink, seriesLabel, switcher, warning } from "../../parts/parts.js";
import { w } from "./words.js";

export const RANGES = ["7d", "30d", "all"];

const [LEAD_IN, EXCERPT] = [40, 130]; // code points

export const total = ({ documents, is_exact }) => w.matchCount(is_exact ? count(documents) : w.about(count(documents)), documents);

export const matches = {
  head: ({ preset }) => [
    heading(w.matches),
    switcher(t.controls.last, "range", preset, RANGES.map((one) => [one, t.presets[one]]), { bucket: null }),
  ],
  body(found, { start, end, every, bucket, preset }) {
    const buckets = timed(found.volumes, every);
    return [
      el("p.answer", { role: "status" }, el("span.total", null, total(found)), el("span.figures", null, span(start, end))),
      !found.is_exact && el("p.note", null, w.estimated),
      found.warnings.map(warning),
      !found.documents && empty(preset === "all" ? w.noMatch : w.noMatchInRange),
      buckets.length > 0 && chart({
        label: w.chart, title: w.matches, note: span(start, end), start, end, every, buckets, key: false,
        lanes: [volumeLane(buckets, 96)], picked: bucket,
        describe: (row) => [[t.documents, count(row.documents)]],
        hrefOf: (row) => href({ bucket: row.start === bucket ? null : shortIso(row.start) }),
      }),
    ];
  },
};

export const examples = {
  head: ({ bucket, every }) => [
    el("div.titles", null, heading(w.examples), el("span.note", null, bucket ? bucketSpan(bucket, every) : w.examplesHelp)),
    bucket && el("a", { href: href({ bucket: null }) }, t.wholeRange),
  ],
  body: ({ examples: found }) => (found.length ? el("div.posts", null, found.map(example)) : empty(t.noPosts)),
};

function example({ id, posted_at, kind, emotion, url, is_comment, title, text, quoted }) {
  const isByPost = is_comment && ![title, text, quoted].some((one) => one.matches.length);
  return el("article.post", { "data-key": id },
    el("p.note.spread", null,
      el("span", null,
        emotion && [seriesLabel(emotion), " · "],
        el("time", { datetime: posted_at }, posted_at ? moment(posted_at) : t.undated),
        kind === "news" && el("span.tag", null, t.kinds.news),
        isByPost && el("span.tag", null, w.byItsPost),
      ),
      outwardLink(url, t.original),
    ),
    passage("p.text.title", title),
    passage("p.text", text),
    quoted.text && el("blockquote", null, passage("p.text", quoted)),
  );
}

/** An excerpt that has the first match. */
function passage(tag, { text, matches: places }) {
  const [start, end] = places[0] ?? [0, 0];
  const from = end > EXCERPT - LEAD_IN ? Math.max(0, start - LEAD_IN) : 0;
  return text && el(tag, { lang: languageOf(text) }, marked(text, [], places, from, from + EXCERPT));
}
