// One word: its history over the range, the words that came with it at its peak, and its posts.

import { href } from "../../core/address.js";
import { rows } from "../../core/api.js";
import { chart } from "../../charts/chart.js";
import { el } from "../../core/dom.js";
import { bucketSpan, count, percent, signed, span } from "../../core/format.js";
import { polarityLane, timed, volumeLane } from "../../charts/lanes.js";
import { t } from "../../core/language.js";
import { scopeText, watchName } from "../../parts/controls.js";
import { empty, wordLinks } from "../../parts/parts.js";
import { postList } from "../../parts/post.js";
import { limitOf, moreLink, scopeOf } from "../../parts/scope.js";
import { said } from "../../core/text.js";
import { bucketEnd, bucketStart, iso, shortIso } from "../../core/time.js";
import { w } from "./words.js";

export const word = {
  title: ({ state }) => said(state.word),
  async load(view, early) {
    const asks = { every: view.every, word: view.state.word };
    const [history, found, gaps] = await Promise.all([
      rows("word", { ...view.query, ...asks, ranks: "false" }),
      rows("word", { ...scopeOf(view), ...asks, limit: limitOf(view), show: "posts" }),
      rows("gaps", view.query),
    ]);
    if (!history.length) return { history };
    early({ history, found, gaps });
    const peak = history.reduce((most, row) => (row.documents >= most.documents ? row : most));
    const day = bucketStart(Date.parse(peak.time), "1d");
    const thatDay = { ...view.filters, from: iso(day), to: iso(bucketEnd(day, "1d")) };
    const companions = await rows("word", { ...thatDay, ...asks, show: "companions", limit: 10 });
    return { history, day, companions, found, gaps };
  },
  body({ history, day, companions, found, gaps }, view) {
    if (!history.length) return empty(w.wordUnused);
    const { start, end, every, bucket } = view;
    const buckets = timed(history, every);
    const total = history.reduce((sum, row) => sum + row.documents, 0);
    return [
      el("p.note", null, span(start, end), " · ", w.documentCount(count(total))),
      chart({
        title: view.state.word, note: [watchName(view.name), scopeText(view)].filter(Boolean).join(" · "), key: false,
        label: w.wordChart, start, end, every, buckets, gaps, describe,
        lanes: [volumeLane(buckets, 90), polarityLane(buckets, 70)].filter(Boolean),
        picked: bucket,
        hrefOf: (one) => href({ bucket: shortIso(one.start), every: view.state.every, limit: null }),
      }),
      !companions && el("div.skeleton"),
      companions?.length > 0 &&
        el("div.block", null,
          el("h3", null, w.companions, " · ", bucketSpan(day, "1d")),
          wordLinks(companions.map((hot) => hot.word)),
        ),
      el("div.block", null,
        el("div.spread", null,
          el("h3", null, bucket ? bucketSpan(bucket, every) : w.newestPosts),
          bucket && el("a", { href: href({ bucket: null }) }, t.wholeRange),
        ),
        found.length ? postList(found, view.state.word) : empty(t.noPosts),
        moreLink(found, view),
      ),
    ];
  },
};

function describe(row) {
  return [
    [t.documents, count(row.documents)],
    [w.shareOfAll, percent(row.share)],
    row.polarity != null && [t.series.polarity, signed(row.polarity)],
  ].filter(Boolean);
}
