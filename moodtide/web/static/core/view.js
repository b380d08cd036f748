// Works out what to show from the address and the project: the watch, the range and the grain.

import { DAY, GRAINS, HOUR, bucketEnd, bucketStart, iso, readTime } from "./time.js";

export const PRESETS = ["24h", "3d", "7d", "30d", "all"];
export const KINDS = ["personal", "news"];
export const LEVELS = ["posts", "comments"];
export const FILTERS = ["match", "platform", "region", "kind", "level", "source"];
export const EMOTIONS = ["joy", "anger", "sadness", "fear", "surprise", "neutral"];

const TIME_KEYS = ["from", "to", "turn", "bucket"];
const MOST_BUCKETS = 2500;
const LINK_REACH = 72; // buckets to each side

export function oneOf(value, choices, fallback = null) {
  return choices.includes(value) ? value : fallback;
}

export const hasDocuments = (project) => project.watches.some(({ documents }) => documents);

/** The names of the watches that a screen should offer first, largest first: neither `all` nor a facet. */
export function mainWatches({ watches }) {
  return watches
    .filter(({ name, within, documents }) => name !== "all" && !within && documents)
    .sort((a, b) => b.documents - a.documents)
    .map(({ name }) => name);
}

export function viewOf(state, project) {
  const name = state.watch ?? "all";
  const watch = project.watches.find((one) => one.name === name);
  const times = Object.fromEntries(TIME_KEYS.map((key) => [key, readTime(state[key])]));
  if (times.to && times.to <= times.from) times.to = null;
  const preset = times.from || times.to ? null : oneOf(state.last, PRESETS, "7d");
  const [from, to] = rangeOf(watch, preset, times);
  const grains = Object.keys(GRAINS).filter((one) => one === "1d" || (to - from) / GRAINS[one] <= MOST_BUCKETS);
  const every = oneOf(state.every, grains) ?? oneOf(usualGrain(to - from, times.turn), grains, "1d");
  const [start, end] = [bucketStart(from, every), bucketEnd(to - 1, every)];
  const { match, platform, region, source } = state;
  const filters = { watch: name, match, platform, region, kind: oneOf(state.kind, KINDS), level: oneOf(state.level, LEVELS), source };
  return {
    state, project, mayChange: project.mayChange, name, watch, preset, grains, every, start, end, filters,
    turn: times.turn,
    bucket: times.bucket && bucketStart(times.bucket, every),
    unreadable: TIME_KEYS.filter((key) => state[key] && !times[key]),
    // An open end follows the newest document.
    follows: !times.to,
    query: { ...filters, from: iso(start), to: times.to && iso(end) },
  };
}

/**
 * A range for a link that has aged, as an alert's does: the default range has left its turn
 * behind, or its open end has run so far that its buckets are too many to draw.
 */
export function rangeOfOldLink({ state, turn, start, grains, follows }) {
  const every = oneOf(state.every, Object.keys(GRAINS), turn && "1h");
  if (!every || !follows) return null;
  const reach = LINK_REACH * GRAINS[every];
  if (!state.from) return turn && turn < start ? [turn - reach, turn + reach] : null;
  if (grains.includes(every)) return null;
  return turn ? [Math.max(start, turn - reach), turn + reach] : [start, start + 2 * reach];
}

function rangeOf(watch, preset, { from, to }) {
  const newest = readTime(watch?.last) ?? Date.now();
  if (!preset) return [from ?? to - 7 * DAY, to ?? Math.max(newest, from + HOUR)];
  const oldest = Math.min(readTime(watch?.first) ?? newest, newest - 1);
  if (preset === "24h") return [bucketEnd(newest - 1, "1h") - DAY, newest];
  // Whole days, whose words the server has already counted.
  const days = preset === "all" ? Infinity : parseInt(preset);
  const noon = bucketStart(newest - 1, "1d") + 12 * HOUR - (days - 1) * DAY;
  return [bucketStart(Math.max(oldest, noon), "1d"), newest];
}

/** A link to a turn means an hourly one unless it says otherwise, as the commands do. */
function usualGrain(length, turn) {
  if (turn) return "1h";
  return length <= 8 * HOUR ? "5m" : length <= 21 * DAY ? "1h" : "1d";
}
