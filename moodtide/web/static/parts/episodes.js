// Turning points in their groups, and how they are named and linked.

import { opening } from "../core/address.js";
import { rows } from "../core/api.js";
import { el } from "../core/dom.js";
import { figure } from "../core/format.js";
import { t } from "../core/language.js";
import { iso } from "../core/time.js";
import { EMOTIONS } from "../core/view.js";

/** Oldest first, each with its leading turn first. Far cheaper than explaining them all. */
export async function loadEpisodes({ query, every }) {
  const groups = new Map();
  for (const turn of await rows("turns", { ...query, every })) {
    groups.set(turn.episode, [...(groups.get(turn.episode) ?? []), turn]);
  }
  const order = (turn) => (turn.time === turn.episode ? 0 : 3) + standing(turn);
  return [...groups]
    .map(([time, turns]) => ({
      time,
      turns: turns.sort((a, b) => order(a) - order(b) || b.prominence - a.prominence),
      confirmed: turns.every((turn) => turn.confirmed),
    }))
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

/** The episode at a time, explained, or undefined. */
export async function loadExplanation({ filters, every }, time) {
  const found = await rows("episodes", { ...filters, every, from: iso(time), to: iso(time + 1000) });
  return found.find((episode) => isAt(episode, time)) ?? found.at(-1);
}

export function isAt(episode, time) {
  return [episode, ...episode.turns].some((one) => Date.parse(one.time) === time);
}

/** An emotion's rise leads, and its fall is mostly the echo of another's rise. */
function standing({ series, kind }) {
  if (!EMOTIONS.includes(series)) return 1;
  return kind === "trough" ? 2 : series === "neutral" ? 1 : 0;
}

export function withoutEchoes(turns) {
  return turns.filter((turn, place) => !place || standing(turn) < 2);
}

export function episodeHref({ time }, { every, state }) {
  return opening({ turn: time, every: every === "1h" && !state.every ? null : every });
}

export function turnName({ series, kind }) {
  return t.turnName(t.series[series], kind);
}

export function turnLabel(turn) {
  return el("span.turn", { "data-series": turn.series, "data-kind": turn.kind }, turnName(turn));
}

/** From the baseline to the turn. */
export function turnChange({ series, kind, value, prominence }, every) {
  const before = kind === "peak" ? value - prominence : value + prominence;
  const change = `${figure(series, before)} → ${figure(series, value)}`;
  return series === "volume" ? t.rates[every](change) : change;
}

export function provisional({ confirmed }) {
  return !confirmed && el("span.tag", { title: t.provisionalHelp }, t.provisional);
}
