// Volume and feeling by province, as tiles and as ranked bars, with the places abroad apart.

import { rankedBars } from "../../charts/bars.js";
import { screenHref } from "../../core/address.js";
import { ask } from "../../core/api.js";
import { el, patch } from "../../core/dom.js";
import { count, percent, span } from "../../core/format.js";
import { t } from "../../core/language.js";
import { Panel } from "../../core/panel.js";
import { FILTERS, oneOf, viewOf } from "../../core/view.js";
import { controls, scopeText, watchName } from "../../parts/controls.js";
import { ABROAD, regionName } from "../../parts/facets.js";
import { FEELINGS, barOf, postsHref } from "../../parts/measures.js";
import { gate, nothingGate, screenHead, seriesLabel, switcher, table, warning } from "../../parts/parts.js";
import { colourOf, tileGrid } from "./tiles.js";
import { w } from "./words.js";

const nameOf = ({ region, english }) => (region === ABROAD ? w.noCountry : regionName(region, english));

const regions = {
  head: () => null,
  subject: ({ query }) => query,
  load: ({ query }) => ask("regions", query),
  body({ rows, warnings }, view) {
    if (!rows.length) return noRegions(warnings, view);
    const measures = ["volume", ...FEELINGS.filter((one) => rows.some((row) => row[one] != null))];
    const measure = oneOf(view.state.measure, measures, "volume");
    const hrefOf = (region, series = measure) => region !== ABROAD && postsHref({ ...view.filters, region }, [view.start, view.end], series);
    const bars = rows
      .map((row) => ({ ...barOf(row, measure), label: nameOf(row), href: hrefOf(row.region), row }))
      .map((bar) => ({ ...bar, series: measure === "polarity" ? colourOf(measure, bar.value) : measure }))
      .sort((a, b) => (b.value ?? -2) - (a.value ?? -2));
    const [home, abroad] = [false, true].map((is) => bars.filter(({ row }) => row.abroad === is));
    const note = [watchName(view.name), span(view.start, view.end), scopeText(view)].filter(Boolean).join(" · ");
    const most = Math.max(...bars.map(({ value, high }) => high ?? value ?? 0));
    const ranked = (kind, own) => own.length > 0 && el(`section.${kind}`, null,
      rankedBars({ title: w.titles[kind](t.series[measure]), heading: "h2", note, most, bars: own, rows: own.map(({ row }) => row) }),
      kind === "ranking" && el("p.note", null, measure === "volume" ? w.volumeHelp : w.bandHelp),
    );
    return [
      warnings.map(warning),
      el("div.spread.toolbar", null, switcher(w.measure, "measure", measure, measures.map((one) => [one, seriesLabel(one)])), coverage(rows[0])),
      el("div.columns", null,
        el("section.map", null, tileGrid({ title: w.titles.map(t.series[measure]), note, measure, bars: home, hrefOf })),
        ranked("ranking", home),
        ranked("abroad", abroad),
      ),
      el("section.whole", null, el("details", null, el("summary", null, w.asTable), wholeTable(rows, measures, hrefOf))),
    ];
  },
};

export default function mount(element) {
  const [top, results] = [el("div.stack"), el("div.results")];
  const panel = new Panel(results, regions);
  element.append(top, results);

  function draw({ state, project }, how) {
    const view = viewOf({ ...state, region: null }, project);
    const [nothing, wasHidden] = [nothingGate(view), results.hidden];
    patch(top, screenHead(t.screens.regions, w.purpose), controls(view, ["watch", "last", ...FILTERS.filter((key) => key !== "region")]), nothing);
    results.hidden = Boolean(nothing);
    if (!nothing) panel[wasHidden ? "show" : how](view);
  }

  return { show: (view) => draw(view, "show"), refresh: (view) => draw(view, "refresh") };
}

function coverage({ all_documents: all, without_region: without, left_out: few }) {
  return el("p.note.coverage", null,
    el("span.meter", { "aria-hidden": "true" }, el("i", { style: { width: `${100 - (100 * without) / all}%` } })),
    el("span", null, w.coverage(percent(without / all), count(without), count(all)), few > 0 && w.leftOut(count(few))),
  );
}

/** The server warns of the posts that it could not place, so with no warning there are no posts. */
function noRegions(warnings, { name }) {
  if (!warnings.length) return gate("search", t.nothingInRange, w.widen);
  return [
    warnings.map(warning),
    gate("geo-alt", w.noRegions, w.noRegionsHelp,
      el("a.btn.btn-primary", { href: screenHref("files") }, t.addFile),
      el("a.btn.btn-plain", { href: screenHref("explore", { watch: name }) }, w.explore),
    ),
  ];
}

function wholeTable(rows, measures, hrefOf) {
  const cell = (row, measure) => {
    const [{ text, aside }, href] = [barOf(row, measure), hrefOf(row.region, measure)];
    return [href ? el("a", { href, tabindex: -1 }, text) : text, " ", measure !== "volume" && el("small", null, aside)];
  };
  return table(w.tableCaption, [w.region, t.voices, w.share, ...measures.map((one) => (one === "volume" ? t.documents : t.series[one]))],
    rows.map((row) => [
      [nameOf(row), row.abroad && el("span.tag", null, w.abroad)], count(row.voices), `${(100 * row.share).toFixed(1)}%`,
      ...measures.map((measure) => cell(row, measure)),
    ]),
  );
}
