// Hours of a post or two show only noise, so a sparse watch is charted by day.

import { rows } from "../../core/api.js";
import { DAY, bucketStart } from "../../core/time.js";

const SHORTEST = 5 * DAY;
const FEW_A_DAY = 48; // on its busiest: a quiet watch that flares up keeps its hours

const isMidnight = (time) => bucketStart(time, "1d") === time;

/** False wherever the address says or implies a grain. It asks only what the chart does. */
export async function isSparse({ state, turn, bucket, every, start, end, follows, query }) {
  if (state.every || turn || bucket || every !== "1h" || end - start < SHORTEST) return false;
  // Whole days would take in posts beyond a range that was asked for to the hour.
  if (!isMidnight(start) || !(follows || isMidnight(end))) return false;
  const days = new Map();
  for (const { time, documents } of await rows("trend", { ...query, every })) {
    const day = bucketStart(Date.parse(time), "1d");
    days.set(day, (days.get(day) ?? 0) + documents);
  }
  return days.size > 1 && Math.max(...days.values()) < FEW_A_DAY;
}
