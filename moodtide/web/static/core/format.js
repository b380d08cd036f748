// Numbers and times as a person reads them.

import { t } from "./language.js";
import { bucketEnd, wall } from "./time.js";

const formats = new Map();

export const count = (value) => Math.round(value).toLocaleString("en");
export const percent = (value) => `${Math.round(value * 100)}%`;
export const band = (low, high) => `${Math.round(low * 100)}–${percent(high)}`;

export function signed(value) {
  const digits = Math.abs(value).toFixed(2);
  return Number(digits) ? `${value < 0 ? "−" : "+"}${digits}` : digits;
}

export function figure(series, value) {
  return ({ volume: count, polarity: signed }[series] ?? percent)(value);
}

/** `reading` is a wall time. */
export function calendar(reading, parts) {
  const key = JSON.stringify([t.locale, parts]);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(t.locale, { ...parts, timeZone: "UTC" }));
  return formats.get(key).format(reading);
}

/** With its year, unless that is this one. */
export function day(time) {
  const [then, now] = [time, Date.now()].map((one) => new Date(wall(one)).getUTCFullYear());
  return calendar(wall(time), { year: then === now ? undefined : "numeric", month: "short", day: "numeric" });
}

export function clock(time) {
  return new Date(wall(time)).toISOString().slice(11, 16);
}

/** `time` may be the API's text. */
export function moment(time, every) {
  const at = +new Date(time);
  return every === "1d" ? day(at) : `${day(at)} ${clock(at)}`;
}

/** `to` is not included. */
export function span(from, to) {
  const [start, end] = [+new Date(from), +new Date(to)];
  if (start === end) return moment(start);
  const oneDay = day(start) === day(end - 1);
  if (clock(start) === "00:00" && clock(end) === "00:00") {
    return oneDay ? day(start) : `${day(start)} – ${day(end - 1)}`;
  }
  return oneDay ? `${moment(start)}–${clock(end).replace("00:00", "24:00")}` : `${moment(start)} – ${moment(end)}`;
}

export function bucketSpan(time, every) {
  return span(time, bucketEnd(time, every));
}
