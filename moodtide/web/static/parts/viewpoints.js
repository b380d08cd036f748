// What people are saying, in an event or a range, and the posts behind each viewpoint.

import { barsMenu } from "../charts/bars.js";
import { forget, rows } from "../core/api.js";
import { el } from "../core/dom.js";
import { count, percent } from "../core/format.js";
import { t } from "../core/language.js";
import { message, said } from "../core/text.js";
import { empty, outwardLink, seriesLabel } from "./parts.js";
import { postList } from "./post.js";
import { limitOf, moreLink, scopeOf } from "./scope.js";

const LEFT_OVER = "0";
const SAMPLE = /^Viewpoints are from a repeatable sample/;

/** `postsHref` is given a label: a number would come to mean another viewpoint as posts arrive. */
export function viewpointList(found, postsHref) {
  if (!found.length) return el("p.note", null, t.noViewpoints);
  const [{ left_over: leftOver, all_voices: voices }] = found;
  return [
    el("ol.viewpoints", null, found.map((row) => item(row, postsHref(row.label), found[0].share))),
    el("p.note", null, el("a", { href: postsHref(LEFT_OVER) }, t.leftOver(percent(leftOver), count(voices)))),
  ];
}

export function viewpointMenu(found, title, note) {
  const bars = found.map(({ label, share, emotion, voices }) => ({
    label, value: share, series: emotion ?? "polarity", text: percent(share), aside: t.voiceCount(count(voices)),
  }));
  const legend = [...new Set(found.map(({ emotion }) => emotion).filter(Boolean))].map((series) => ({ label: t.series[series], series, shape: "box" }));
  return barsMenu({ title, note, bars, legend, rows: found.map(({ ids, ...row }) => row) });
}

export function sampleNote(warnings) {
  return warnings.filter((one) => SAMPLE.test(one)).map((one) => el("p.note", null, message(one)));
}

function item(row, href, most) {
  const quotes = row.quotes.map((text, place) => {
    const link = outwardLink(row.quote_urls[place], "↗", { "aria-label": t.original });
    return el("blockquote", null, said(text), link && ["\u00a0", link]);
  });
  return el("li", { "data-key": row.label, "data-series": row.emotion ?? "polarity" },
    el("a.viewpoint", { href },
      el("span.strong", null, t.quoted(said(row.label))),
      el("span.figures", null, percent(row.share)),
      el("span.bar", { style: { width: `${(100 * row.share) / most}%` } }),
    ),
    facts(row),
    quotes,
  );
}

function facts({ voices, emotion, target, asks }) {
  return el("p.note.about", null,
    el("span", null, t.voiceCount(count(voices))),
    emotion && seriesLabel(emotion),
    target && el("span", null, t.aimedAt(said(target))),
    asks && el("span.tag", null, t.asks),
  );
}

async function postsBehind(view, mayRetry = true) {
  const [scope, label] = [scopeOf(view), view.state.viewpoint];
  const row = (await rows("viewpoints", scope)).find((one) => one.label === label);
  if (!row && label !== LEFT_OVER) return {};
  const found = await rows("viewpoints", { ...scope, posts: row?.number ?? LEFT_OVER, limit: limitOf(view) }).catch((error) => {
    if (error.status !== 400) throw error;
    return [];
  });
  if (!row || row.ids.includes(found[0]?.id)) return { row, found };
  // New posts have renumbered the viewpoints between the two answers.
  forget("viewpoints");
  return mayRetry ? postsBehind(view, false) : {};
}

export const viewpointPosts = {
  title: ({ state }) => (state.viewpoint === LEFT_OVER ? t.leftOverTitle : t.quoted(said(state.viewpoint))),
  load: (view) => postsBehind(view),
  body: ({ row, found }, view) => [
    row && facts(row),
    !found ? empty(t.regrouped) : found.length ? [postList(found), moreLink(found, view)] : empty(t.noPosts),
  ],
};
