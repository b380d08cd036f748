// The event's posts and feeling over time, with the gaps in their collection.

import { chart } from "../../charts/chart.js";
import { emotionLane, figuresOf, timed, volumeLane } from "../../charts/lanes.js";
import { ask, rows } from "../../core/api.js";
import { t } from "../../core/language.js";
import { HOUR, bucketEnd, bucketStart, iso } from "../../core/time.js";
import { heading, warningNotes } from "../../parts/parts.js";
import { duringHref } from "./event.js";
import { w } from "./words.js";

const SHORT = 6 * HOUR; // a shorter event is charted by five minutes
const FEW = 3; // scored documents to a bucket, with which lines of feeling would be noise

export const timeline = {
  head: () => heading(w.overTime),
  async load({ event }) {
    const [began, last] = [event.began_at, event.last_at].map(Date.parse);
    const every = last - began < SHORT ? "5m" : "1h";
    const [start, end] = [bucketStart(began, every), bucketEnd(Math.max(last, began + HOUR), every)];
    const [trend, gaps] = await Promise.all([
      ask("trend", { event: event.id, every }),
      rows("gaps", { watch: event.watch, from: iso(start), to: iso(end) }),
    ]);
    return { every, start, end, trend, gaps };
  },
  body({ trend, ...range }, { event }) {
    const buckets = timed(trend.rows, range.every);
    const hasFeeling = event.scored >= FEW * buckets.length;
    return [
      chart({
        ...range, buckets, title: event.headline || t.untitled, label: w.eventChart, describe: figuresOf,
        lanes: [volumeLane(buckets, 110), hasFeeling && emotionLane(buckets, 110)].filter(Boolean),
        hrefOf: ({ start, end }) => duringHref(event, start, end),
      }),
      warningNotes(trend.warnings),
    ];
  },
};
