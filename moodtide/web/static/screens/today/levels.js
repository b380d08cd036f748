// Each watch's latest 24 hours against its usual level.

import { downloadMenu } from "../../charts/downloads.js";
import { href, screenHref } from "../../core/address.js";
import { el } from "../../core/dom.js";
import { count, percent, span } from "../../core/format.js";
import { t } from "../../core/language.js";
import { said } from "../../core/text.js";
import { shortIso } from "../../core/time.js";
import { watchName } from "../../parts/controls.js";
import { gate, heading, icon, shareBar, shareOf } from "../../parts/parts.js";
import { askLevels, hasWatches } from "./facts.js";
import { inSteps, sparkPicture, weekBars } from "./sparklines.js";
import { w } from "./words.js";

export const MANIFOLD = 2; // from this ratio on, "2.5 times" reads better than "150% more"

const FIRST_SHOWN = 7;
const MOST_PICTURED = 30;
const ARROWS = { up: "arrow-up-right", down: "arrow-down-right" };

export const times = (ratio) => ratio.toFixed(ratio < 10 ? 1 : 0);

export function dayHref({ watch, start, end }) {
  const [from, to] = [start, end].map((time) => shortIso(Date.parse(time)));
  return screenHref("explore", { watch, from, to });
}

export const levels = {
  head: () => [heading(w.levels), downloadMenu({ name: w.levels, picture, rows: async () => (await askLevels()).rows })],
  load: async () => (await askLevels()).rows,
  body(rows, view) {
    if (!hasWatches(view)) return [list(rows), invitation()];
    const own = rows.filter(({ watch }) => watch !== "all");
    const fewest = Math.max(FIRST_SHOWN, own.filter((row) => row.stands_out).length);
    const isWhole = view.state.show === "all";
    return [
      list(isWhole ? own : own.slice(0, fewest)),
      el("p.note.foot.spread", null,
        el("span.legend", null, el("span.earlier", null, w.legend.earlier), el("span.latest", null, w.legend.latest), el("span.usual", null, w.legend.usual)),
        el("span", null, w.whoseMood),
        own.length > fewest && el("a", { href: href({ show: isWhole ? null : "all" }) }, isWhole ? w.showFewer : w.showAll(own.length)),
      ),
    ];
  },
};

function list(rows) {
  return el("ol.levels", null, rows.map((row) =>
    el("li", { "data-key": row.watch },
      el("a.level", { href: dayHref(row), title: row.summary, "data-volume": row.volume },
        el("span.name", null, el("span.subject", null, said(watchName(row.watch))), el("span.change", null, ARROWS[row.volume] && icon(ARROWS[row.volume]), changeOf(row))),
        weekBars(row.hours, row.usual_documents),
        el("span.amount", null, el("b", null, count(row.documents)), el("span.note", null, usualOf(row))),
        el("span.mood", null, feelingOf(row)),
      ),
    ),
  ));
}

function changeOf({ volume, ratio }) {
  if (ratio == null) return w.volumes[volume];
  return ratio >= MANIFOLD ? w.times(times(ratio)) : w.by[volume](percent(Math.abs(ratio - 1)));
}

const usualOf = ({ usual_documents: usual }) => (usual == null ? w.posts : w.usually(count(usual)));

function feelingOf(row) {
  const { tone, emotion, unusual, mood_kind: kind } = row;
  if (row.polarity == null) return el("span.note", null, w.tones[tone]);
  return [
    unusual.length
      ? el("span.unusual", { "data-series": emotion }, w.unusual(t.series[emotion]))
      : el("span", null, w.tones[tone], kind === "news" && el("span.tag", null, t.kinds.news)),
    shareBar(row),
    emotion && el("span.note", null, unusual.length ? w.against(percent(row[emotion]), percent(row[`usual_${emotion}`])) : shareOf(row, emotion)),
  ];
}

function invitation() {
  return gate("eye", w.invitation, w.invitationHelp,
    el("a.btn.btn-primary", { href: screenHref("watches", { new: 1 }) }, icon("plus-lg"), t.newWatch),
  );
}

async function picture() {
  const { rows } = await askLevels();
  const lines = rows.slice(0, MOST_PICTURED).map((row) => ({
    label: watchName(row.watch), ...inSteps(row.hours, row.usual_documents), series: row.volume === "up" ? "line-2" : "accent",
    text: `${count(row.documents)} · ${changeOf(row)}`,
  }));
  const legend = [{ label: w.legend.earlier, series: "bars", shape: "box" }, { label: w.legend.latest, series: "accent", shape: "box" }, { label: w.legend.usual, series: "muted", shape: "line" }];
  return sparkPicture({ title: w.levels, note: rows[0] && span(rows[0].start, rows[0].end), lines, legend });
}
