// A row's volume or feeling as a bar, and the way to the posts behind it.

import { screenHref } from "../core/address.js";
import { band, count, figure, signed } from "../core/format.js";
import { t } from "../core/language.js";
import { shortIso } from "../core/time.js";
import { EMOTIONS } from "../core/view.js";

export const FEELINGS = ["polarity", ...EMOTIONS];

/** All that `rankedBars` needs of a bar but its label. */
export function barOf(row, series) {
  if (series === "volume") return { series, value: row.documents, text: count(row.documents), aside: t.voiceCount(count(row.voices)) };
  const [value, low, high] = ["", "_low", "_high"].map((ending) => row[series + ending]);
  if (value == null) return { series, value, text: "–", aside: t.moods.unclear };
  return { series, value, low, high, text: figure(series, value), aside: series === "polarity" ? `${signed(low)} ~ ${signed(high)}` : band(low, high) };
}

/** `keys` are filters of Explore. A `series` that is an emotion narrows the posts to it. */
export function postsHref(keys, times, series) {
  const [from, to] = times.map((time) => shortIso(+new Date(time)));
  return screenHref("explore", { ...keys, from, to, emotion: EMOTIONS.includes(series) ? series : null, show: "posts" });
}
