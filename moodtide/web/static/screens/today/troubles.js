// Reads what is wrong with the collection out of the status. Silence must never pass for calm.

import { DAY, MINUTE } from "../../core/time.js";

const SILENCE = 5 * MINUTE; // a running scheduler or feeder reports far more often
const BACKLOG = 100; // pages: a running crawl always has a few in hand
const BY_HAND = "the source was paused";

/**
 * Each trouble has a `kind`, a `level` and the `screen` that mends it, the worst first. It may name
 * a `source`, with the server's `reason`, a `number` and a `time`. `names` are today's sources.
 */
export function troublesOf({ status, gaps, warnings, names }, now) {
  const crawled = status.crawl?.sources.filter(({ name }) => names.includes(name)) ?? [];
  const live = [...crawled, ...status.feeds].map(({ name }) => name);
  const paused = gaps.filter(({ reason, ends_at: end }) => reason === BY_HAND && !end).map(({ source }) => source);
  const isSilent = (time) => !(now - Date.parse(time) <= SILENCE);
  const found = [
    ...ofWorkers(status.log),
    crawled.length > 0 && isSilent(status.crawl.at) && { kind: "stopped", level: "bad", time: status.crawl.at },
    ...paused.filter((name) => live.includes(name)).map((source) => ({ kind: "pausedByHand", source })),
    ...crawled.filter(({ name }) => !paused.includes(name)).map(ofCrawled),
    ...status.feeds.filter(({ name }) => !paused.includes(name)).map((feed) => ofFeed(feed, isSilent(feed.looked_at))),
  ].filter(Boolean);
  const named = found.map(({ source }) => source);
  const troubles = [
    ...found,
    ...ofGaps(gaps.filter(({ source }) => !named.includes(source) && names.includes(source))),
    ...ofUnread(status.dead_letters.filter(({ last_at: time }) => now - Date.parse(time) < DAY), live),
    // Those that `today` repeats bear on these 24 hours.
    ...status.warnings.filter((one) => warnings.includes(one)).map((reason) => ({ kind: "incomplete", reason })),
  ].map((one) => ({ level: "warning", screen: "sources", ...one }));
  return {
    troubles: troubles.sort((a, b) => (b.level === "bad") - (a.level === "bad")),
    notices: status.warnings.filter((one) => !warnings.includes(one)),
    sources: live.length,
  };
}

function ofWorkers(log) {
  const number = log?.lag.enrich ?? 0;
  if (number && !log.working) return [{ kind: "noWorker", level: "bad", number }];
  return number > BACKLOG ? [{ kind: "backlog", number }] : [];
}

function ofCrawled({ name: source, state, advice: reason }) {
  if (state === "paused") return { kind: "paused", level: "bad", source, reason };
  return reason && { kind: "advice", source, reason };
}

function ofFeed({ name: source, problems, more_problems: more }, isSilent) {
  if (isSilent) return { kind: "unattended", level: "bad", source };
  return problems.length > 0 && { kind: "feed", source, number: problems.length + more, reason: problems[0].reason };
}

function ofGaps(gaps) {
  return [...Map.groupBy(gaps, ({ source }) => source)].map(([source, own]) => {
    const open = own.find(({ ends_at: end }) => !end);
    if (open) return { kind: "openGap", level: "bad", source, time: open.starts_at, reason: open.reason };
    return { kind: "gaps", source, number: own.length, reason: own.at(-1).reason };
  });
}

function ofUnread(dead, live) {
  return [...Map.groupBy(dead, ({ source }) => source)].map(([source, own]) => ({
    kind: "unread", source, reason: own[0].reason, number: own.reduce((sum, { letters }) => sum + letters, 0),
    screen: live.includes(source) ? "sources" : "files",
  }));
}
