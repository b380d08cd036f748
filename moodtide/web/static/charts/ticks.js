// The ticks of a time axis, at round times of the project's zone.

import { calendar, clock } from "../core/format.js";
import { DAY, HOUR, MINUTE, fromWall, wall } from "../core/time.js";

const STEPS = [5 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY, 2 * DAY, 3 * DAY, 7 * DAY, 14 * DAY];
const MONTH_STEPS = [1, 3, 6, 12, 60, 240];

/** About `most` at most, as `[time, label]`. */
export function timeTicks(start, end, most) {
  const least = (end - start) / most;
  const step = STEPS.find((one) => one >= least);
  const ticks = step ? evenTicks(start, end, step) : monthTicks(start, end, least);
  return ticks.filter(([time]) => time >= start && time < end);
}

function evenTicks(start, end, step) {
  const ticks = [];
  for (let reading = Math.ceil(wall(start) / step) * step; reading <= wall(end); reading += step) {
    const time = fromWall(reading);
    ticks.push([time, reading % DAY ? clock(time) : calendar(reading, { month: "short", day: "numeric" })]);
  }
  return ticks;
}

function monthTicks(start, end, least) {
  const step = MONTH_STEPS.find((months) => months * 30 * DAY >= least) ?? MONTH_STEPS.at(-1);
  const year = new Date(wall(start)).getUTCFullYear();
  const ticks = [];
  for (let month = 0; Date.UTC(year, month) <= wall(end); month += step) {
    const reading = Date.UTC(year, month);
    ticks.push([fromWall(reading), calendar(reading, month % 12 ? { month: "short" } : { year: "numeric" })]);
  }
  return ticks;
}
