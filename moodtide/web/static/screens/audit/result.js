// How far the shares that are shown lie from hers, and the correction.

import { rankedBars } from "../../charts/bars.js";
import { href } from "../../core/address.js";
import { call, change } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { band, count, percent, signed } from "../../core/format.js";
import { t } from "../../core/language.js";
import { Panel } from "../../core/panel.js";
import { message, said } from "../../core/text.js";
import { watchName } from "../../parts/controls.js";
import { acting, button, toast } from "../../parts/forms.js";
import { heading, seriesLabel, table, warning } from "../../parts/parts.js";
import { correctionNote, points } from "./correction.js";
import { allSaved } from "./sheet.js";
import { w } from "./words.js";

const LEVELS = { no: "good", perhaps: "warning", yes: "bad" };

export function result() {
  const element = el("div.part");
  const panel = new Panel(element, {
    head: () => null,
    subject: ({ state }) => state.sample,
    isStill: true, // it reads all that the sample was drawn from
    async load({ state: { sample } }) {
      await allSaved();
      return call("audit/result", { sample });
    },
    body: (found, view) => body(found, view, () => panel.show(view)),
  });
  return { element, show: (view) => panel.show(view), refresh: (view) => panel.refresh(view) };
}

function body(found, view, again) {
  const [polarity, ...emotions] = found.rows;
  const basis = w.basis(count(polarity.labels), count(found.documents));
  return [
    correctionNote(found.standing, polarity.watch, view, again),
    el("div.result", null,
      el("section.verdict.stack", null,
        el("p.note", null, said(watchName(polarity.watch)), " · ", basis),
        findings(found),
        found.gone > 0 && el("p.note", null, w.gone(count(found.gone))),
        found.doubts.map(warning),
        correcting(found, view, again),
      ),
      el("section.paired", null,
        rankedBars({ title: w.chart, note: `${watchName(polarity.watch)} · ${basis}`, heading: "h2", rows: found.rows, bars: emotions.flatMap(pair) }),
      ),
      el("section.figures-table", null,
        table(w.table, w.columns, found.rows.map((row, place) => cells(row, found.verdicts[place]))),
        el("p.note", null, w.tableHelp),
      ),
    ),
  ];
}

function findings({ rows: [polarity, ...emotions], margin }) {
  const gaps = [...emotions, polarity].filter((row) => row.beyond_chance && row.gap);
  const size = ({ series, gap }) => (series === "polarity" ? Math.abs(gap).toFixed(2) : w.points(Math.round(100 * Math.abs(gap))));
  const isRough = margin > 0.15;
  return [
    el("h2.answer", { tabindex: -1 }, gaps.length ? w.differs : isRough ? w.tooFew : w.agrees),
    gaps.length
      ? el("ul.gaps", null, gaps.map((row) => el("li", null, w.gap(seriesLabel(row.series), size(row), row.gap > 0))))
      : el("p", null, w.withinChance(w.points(Math.round(100 * margin)))),
    polarity.agreement != null && el("p.note", null, w.agreement(percent(polarity.agreement))),
  ];
}

function correcting({ rows, refusal, doubts }, { state: { sample }, mayChange }, again) {
  if (!mayChange) return null;
  const isOff = rows.some((row) => row.beyond_chance);
  const correct = acting(async () => {
    toast((await change("audit/correct", { sample })).is_corrected ? w.applied : w.leftAlone);
    again();
  });
  return el("div.correcting.stack", null,
    isOff && !refusal && el("p.note", null, w.correctHelp),
    isOff && refusal && el("p.note", null, w.cannotCorrect, !doubts.includes(refusal) && message(refusal)),
    el("div.actions", null,
      isOff && !refusal && button(w.correct, { look: "primary", symbol: "sliders", onclick: correct }),
      el("a.btn.btn-plain", { href: href({ show: null }) }, w.backToLabels),
    ),
  );
}

function pair({ series, shown, yours, yours_low: low, yours_high: high }) {
  const name = t.series[series];
  return [
    { label: w.yoursOf(name), series, value: yours, low, high, text: percent(yours), aside: band(low, high) },
    shown != null && { label: w.shownOf(name), series: "bars", value: shown, text: percent(shown) },
  ].filter(Boolean);
}

function cells({ series, shown, yours, yours_low: low, yours_high: high, gap, labels, agreement }, verdict) {
  const isShare = series !== "polarity";
  const told = (value, format) => (value == null ? "–" : format(value));
  return [
    seriesLabel(series),
    ...[shown, yours].map((value) => told(value, isShare ? percent : signed)),
    isShare ? band(low, high) : w.fromTo(signed(low), signed(high)),
    told(gap, isShare ? points : signed),
    told(verdict || null, () => el("span.state", { "data-level": LEVELS[verdict] }, w.verdicts[verdict])),
    count(labels),
    told(agreement, percent),
  ];
}
