// The two answers above the chart: how people feel, and whether the data is whole.

import { screenHref } from "../../core/address.js";
import { ask, askCall, rows } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { count, moment, signed, span } from "../../core/format.js";
import { t } from "../../core/language.js";
import { latestMood } from "./mood.js";
import { heading, shareBar, shareOf, warningNotes } from "../../parts/parts.js";
import { said } from "../../core/text.js";
import { HOUR, MINUTE, bucketEnd } from "../../core/time.js";
import { EMOTIONS } from "../../core/view.js";
import { w } from "./words.js";

const EMOTIONS_SHOWN = 3;
const FRESH = 3 * HOUR; // an older mood is not called the present one
const BACKLOG = 100; // pages: a running crawl always has a few in hand
const SILENCE = 5 * MINUTE; // a running scheduler reports far more often

const answer = (...content) => el("p.answer", null, content);
const note = (...content) => el("p.note", null, content);
const hasStopped = ({ crawl }) => Boolean(crawl) && Date.now() - Date.parse(crawl.at) > SILENCE;

export const mood = {
  head: ({ follows, end }) => heading(!follows ? w.moodAtEnd : Date.now() - end < FRESH ? w.moodNow : w.moodLatest),
  async load({ query, every, name }) {
    const [trend, { correction }] = await Promise.all([
      rows("trend", { ...query, every }), askCall("audit/standing", { watch: name }),
    ]);
    return { latest: await latestMood(trend, query, every), isEmpty: !trend.length, correction };
  },
  body({ latest, isEmpty, correction }, { every, filters }) {
    if (!latest) return [answer("—"), note(isEmpty ? t.nothingInRange : w.noneScored)];
    const { name, polarity, margin, scored, first, last, ...shares } = latest;
    const felt = EMOTIONS.filter((one) => shares[one] != null).sort((a, b) => shares[b] - shares[a]);
    return [
      answer(
        el("span", null, t.moods[name]),
        el("span.figures", { title: t.lanes.polarity }, signed(polarity), ` ± ${margin.toFixed(2)}`),
      ),
      shareBar(shares),
      el("p.felt", null, felt.slice(0, EMOTIONS_SHOWN).map((one) => shareOf(shares, one))),
      note(w.documentCount(count(scored)), " · ", span(first, bucketEnd(last, every)), !filters.kind && [" · ", t.withNews]),
      correction && note(el("a", { href: screenHref("audit", { watch: filters.watch }) }, w.corrected(count(correction.labels)))),
    ];
  },
};

export const completeness = {
  head: () => [heading(w.completeness), el("a", { href: screenHref("sources") }, w.seeSources)],
  async load({ query, every, follows }) {
    const [gaps, { warnings }, status] = await Promise.all([
      rows("gaps", query), ask("trend", { ...query, every }), ask("status"),
    ]);
    return { gaps, warnings, status, stopped: follows && hasStopped(status) };
  },
  body(facts) {
    const [level, title, text] = verdict(facts);
    return [
      answer(el("span.state", { "data-level": level }, title)),
      text && note(text),
      warningNotes(facts.warnings),
    ];
  },
};

/** The worst thing known. Silence from a stopped crawl must never read as calm. */
function verdict({ gaps, warnings, status, stopped }) {
  const open = gaps.find((gap) => !gap.ends_at);
  const waiting = status.log?.lag.enrich ?? 0;
  if (open) return ["bad", w.missingData, w.missingSince(said(open.source), moment(open.starts_at))];
  if (stopped) return ["warning", w.notCollecting, w.notCollectingSince(moment(status.crawl.at))];
  if (gaps.length) return ["warning", w.gapCount(gaps.length), w.gapsHelp];
  if (waiting && !status.log.working) return ["warning", w.notProcessing, w.notProcessingHelp];
  if (waiting > BACKLOG) return ["warning", w.catchingUp, w.pagesWait(count(waiting))];
  if (warnings.length) return ["warning", w.mayLack];
  return ["good", w.noGaps, status.crawl ? w.sourcesRead(status.crawl.sources.length) : w.importedOnly];
}
