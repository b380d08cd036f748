// The mood of the latest documents, in figures and in a word.

import { rows } from "../../core/api.js";
import { BAND } from "../../charts/lanes.js";
import { bucketEnd } from "../../core/time.js";

const ENOUGH = 50; // scored documents
const FEWEST = 10;
const EVEN = 0.1; // a polarity nearer to zero than this
const SLIGHT = 0.25;
const STRONG = 0.5;

/**
 * Pools the last buckets until they hold enough. The moving average would not do: in a sparse
 * watch it may end on a single post. Null where nothing is scored.
 */
export async function latestMood(trend, query, every) {
  const pooled = [];
  let scored = 0;
  for (const row of trend.filter((one) => one.scored).reverse()) {
    pooled.push(row);
    scored += row.scored;
    if (scored >= ENOUGH) break;
  }
  if (!scored) return null;
  const [first, last] = [pooled.at(-1), pooled[0]].map((row) => Date.parse(row.time));
  const to = new Date(bucketEnd(last, every)).toISOString();
  const [mood] = await rows("mood", { ...query, every, from: pooled.at(-1).time, to });
  if (!mood?.scored) return null;
  // With the model's error in the word too, most moods would be called even.
  const name = mood.scored < FEWEST ? "unclear" : nameOf(mood.polarity, BAND * mood.polarity_sampling_error);
  return { ...mood, name, first, last, margin: Math.min(BAND * mood.polarity_error, 1 + Math.abs(mood.polarity)) };
}

function nameOf(polarity, margin) {
  const size = Math.abs(polarity);
  if (size < Math.max(EVEN, margin)) return "even";
  if (size < SLIGHT) return polarity > 0 ? "slightlyPositive" : "slightlyNegative";
  if (size - margin >= STRONG) return polarity > 0 ? "veryPositive" : "veryNegative";
  return polarity > 0 ? "positive" : "negative";
}
