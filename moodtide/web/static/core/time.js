// Times in the project's zone, whatever the browser's. A time is in milliseconds since 1970.
// A "wall" time is the reading of the project's clock, counted as if that clock showed UTC.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const GRAINS = { "5m": 5 * MINUTE, "1h": HOUR, "1d": DAY };

const WRITTEN = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[-+ ]\d\d:\d\d)?)?$/;

let zone, clock;

export function setZone(timeZone) {
  if (timeZone === zone) return;
  zone = timeZone;
  clock = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
}

function offsetText(time) {
  return /[-+]\d\d:\d\d/.exec(clock.format(time).replace("−", "-"))?.[0] ?? "+00:00";
}

function offset(time) {
  return -Date.parse(`1970-01-01T00:00${offsetText(time)}`);
}

export function wall(time) {
  return time + offset(time);
}

/** Of an hour that the clock shows twice, the first. */
export function fromWall(reading) {
  const [before, after] = [-DAY, DAY].map((shift) => reading - offset(reading + shift));
  return wall(before) !== reading && wall(after) === reading ? after : before;
}

export function bucketStart(time, every) {
  const past = wall(time) % GRAINS[every];
  return every === "1d" ? fromWall(wall(time) - past) : time - past;
}

/** A day may have 23 or 25 hours. */
export function bucketEnd(time, every) {
  const start = bucketStart(time, every);
  return every === "1d" ? bucketStart(start + DAY + 3 * HOUR, every) : start + GRAINS[every];
}

/** Null unless it is an ISO 8601 time from 1971 to 2099. With no offset it is in the zone. */
export function readTime(text) {
  const [, date, time = "00:00", suffix] = WRITTEN.exec(text ?? "") ?? [];
  // A "+" that was not escaped in a URL arrives as a space.
  const read = Date.parse(`${date}T${time}${suffix?.replace(" ", "+") ?? "Z"}`);
  if (!(read >= Date.UTC(1971, 0, 2) && read < Date.UTC(2099, 11, 31))) return null;
  if (new Date(date).toISOString().slice(0, 10) !== date) return null; // such as 30 February
  return suffix ? read : fromWall(read);
}

export function iso(time) {
  return new Date(wall(time)).toISOString().slice(0, 19) + offsetText(time);
}

/** For the address: without its offset, where that loses nothing. */
export function shortIso(time) {
  const short = iso(time).slice(0, 16);
  return readTime(short) === time ? short : iso(time);
}
