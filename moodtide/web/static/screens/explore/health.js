// The crawl's health: gaps, sources, nodes, lag and dead letters.

import { ask, rows } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { count, moment, percent, span } from "../../core/format.js";
import { t } from "../../core/language.js";
import { heading, table } from "../../parts/parts.js";
import { message, said } from "../../core/text.js";
import { MINUTE } from "../../core/time.js";

// A running scheduler reports far more often than this.
const SILENCE = 5 * MINUTE;
const MOST_ROWS = 20;

export function crawlHasStopped({ crawl }) {
  return Boolean(crawl) && Date.now() - Date.parse(crawl.at) > SILENCE;
}

export function gapSpan(gap) {
  return gap.ends_at ? span(gap.starts_at, gap.ends_at) : t.since(moment(gap.starts_at));
}

export const health = {
  head: () => heading(t.health),
  async load({ query }) {
    const [status, gaps] = await Promise.all([ask("status"), rows("gaps", query)]);
    return { status, gaps, stopped: crawlHasStopped(status) };
  },
  body: ({ status, gaps, stopped }) => [
    status.warnings.map((warning) => el("p.problem", null, message(warning))),
    facts(status),
    gaps.length > 0 && gapTable(gaps),
    status.crawl && sourceTable(status.crawl, stopped),
    status.crawl?.nodes.length > 0 && !stopped && nodeTable(status.crawl.nodes),
    status.dead_letters.length > 0 && deadTable(status.dead_letters),
  ],
};

function facts({ documents, log, crawl, dead_letters: dead }) {
  const sum = (numbers) => count(numbers.reduce((total, one) => total + one, 0));
  const pairs = [
    [t.facts.documents, count(documents.all)],
    [t.facts.workers, log?.working ? t.running : t.notRunning],
    [t.facts.lag, log ? sum(Object.values(log.lag)) : "—"],
    [t.facts.dead, sum(dead.map((one) => one.letters))],
    [t.facts.report, crawl ? moment(crawl.at) : t.noCrawl],
  ];
  return el("dl.facts", null, pairs.map(([name, value]) => el("div", null, el("dt", null, name), el("dd", null, value))));
}

function gapTable(gaps) {
  const lines = gaps.slice(-MOST_ROWS).reverse().map((gap) => [said(gap.source), gapSpan(gap), message(gap.reason)]);
  return table(t.gapsInRange(lines.length, gaps.length), t.gapColumns, lines);
}

function sourceTable({ sources }, stopped) {
  const troubled = (source) => Number(source.state === "paused" || Boolean(source.advice));
  const lines = sources.toSorted((a, b) => troubled(b) - troubled(a)).map((source) => {
    const state = stopped && source.state !== "paused" ? "stopped" : source.state;
    const level = state === "paused" ? "bad" : stopped || source.advice ? "warning" : "good";
    return [
      [said(source.name), source.advice && el("p.note", null, message(source.advice))],
      el("span.state", { "data-level": level }, t.states[state]),
      ...[source.queued, source.pages, source.failed].map(count),
      source.last_page_at ? moment(source.last_page_at) : "—",
    ];
  });
  return table(t.sources, t.sourceColumns, lines);
}

function nodeTable(nodes) {
  const lines = nodes.map((node) => [
    said(node.name), count(node.weight), percent(node.share), ...[node.pending, node.completed, node.failed].map(count),
  ]);
  return table(t.nodes, t.nodeColumns, lines);
}

function deadTable(dead) {
  const lines = dead.slice(0, MOST_ROWS).map((one) => [
    said(one.source), message(one.reason), count(one.letters), moment(one.last_at),
  ]);
  return table(t.deadLetters, t.deadColumns, lines);
}
