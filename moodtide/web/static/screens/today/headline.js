// One sentence on what needs attention, over the tide of everything that was posted.

import { screenHref } from "../../core/address.js";
import { el } from "../../core/dom.js";
import { count, moment, percent, span } from "../../core/format.js";
import { t } from "../../core/language.js";
import { said } from "../../core/text.js";
import { eventHref, headlineOf } from "../../parts/events.js";
import { icon } from "../../parts/parts.js";
import { askLevels, askTroubles, endOfOldData, leadingEvents } from "./facts.js";
import { MANIFOLD, dayHref, times } from "./levels.js";
import { tide } from "./sparklines.js";
import { w } from "./words.js";

const JUDGED = ["up", "down", "level", "few"];
const STATUS_PATIENCE = 500;

let lastHealth = null;

export const headline = {
  head: () => el("h1", null, icon("sun"), t.screens.today),
  async load(view) {
    const checked = askTroubles(view).then((found) => (lastHealth = found), () => (lastHealth = null));
    const [{ rows }, listing] = await Promise.all([askLevels(), leadingEvents(view)]);
    // The status waits for Kafka. If it is late, the next poll brings it.
    await Promise.race([checked, new Promise((resolve) => setTimeout(resolve, STATUS_PATIENCE))]);
    return { rows, listing, health: lastHealth, endedAt: endOfOldData(view) };
  },
  body({ rows, listing, health, endedAt }) {
    const whole = rows.find(({ watch }) => watch === "all");
    const isPast = Boolean(endedAt);
    const [worst] = health?.troubles ?? [];
    const clauses = [ofEvents(listing, isPast), ofWatches(rows.filter((row) => row !== whole), isPast)].filter(Boolean);
    const alarm = worst?.level === "bad" && el("a", { href: screenHref(worst.screen), "data-level": "bad" }, w.alarm);
    return [
      el("p.verdict", null, w.sentence(clauses, endedAt && moment(endedAt), alarm).map((line) => el("span", null, line))),
      el("p.chips-row", null,
        isPast && el("span.old", null, icon("clock-history"), w.oldData),
        whole && el("a", { href: dayHref(whole) }, icon("chat-square-text"), w.postsIn(count(whole.documents), span(whole.start, whole.end))),
        health && healthChip(health),
      ),
      whole && tide(whole.hours),
    ];
  },
};

function ofEvents({ told, rising }, isPast) {
  const { event } = told.find((one) => one.event.state !== "fading") ?? told[0] ?? {};
  if (!event) return w.noRise(isPast);
  const name = el("a", { href: eventHref(event) }, event.headline ? t.quoted(headlineOf(event)) : w.anEvent);
  return rising > 1 ? w.severalRise(name, rising - 1, isPast) : w.oneRises(name, event.state, isPast);
}

function ofWatches(rows, isPast) {
  const [first, ...others] = rows.filter((row) => row.stands_out);
  if (!rows.length) return null;
  if (!first) return rows.some(({ volume }) => JUDGED.includes(volume)) ? w.noneStandsOut(isPast) : w.noneJudged(isPast);
  const name = el("a", { href: dayHref(first) }, said(first.watch));
  const { volume, ratio, unusual: [emotion] } = first;
  const how = volume !== "up" && emotion ? w.has.emotion(t.series[emotion])
    : ratio >= MANIFOLD ? w.has.times(times(ratio))
    : w.has[volume](ratio != null && percent(Math.abs(ratio - 1)));
  return w.standsOut(name, how, others.length, isPast);
}

function healthChip({ troubles, sources }) {
  const [worst] = troubles;
  const [level, text] = worst ? [worst.level, w.troubleCount(troubles.length)] : ["good", w.healthy];
  return (worst || sources > 0) && el("a.state", { href: screenHref(worst?.screen ?? "sources"), "data-level": level }, text);
}
