// What people are saying, in an event or a range, and the posts behind each viewpoint.

import { href } from "../../core/address.js";
import { ask, forget, rows } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { count, percent, span } from "../../core/format.js";
import { t } from "../../core/language.js";
import { empty, seriesLabel } from "../../parts/parts.js";
import { postList, webLink } from "../../parts/post.js";
import { backTo, limitOf, moreLink, scopeOf, stretchOf, withinEvent } from "./scope.js";
import { said } from "../../core/text.js";

const LEFT_OVER = "0";
const SAMPLE = /^Viewpoints are from a repeatable sample/;

export function viewpointList(found) {
  if (!found.length) return el("p.note", null, t.noViewpoints);
  const [{ left_over: leftOver, all_voices: voices }] = found;
  return [
    el("p.note", null, el("a", { href: postsHref(LEFT_OVER) }, t.leftOver(percent(leftOver), count(voices)))),
    el("ol.viewpoints", null, found.map(item)),
  ];
}

/** A number would come to mean another viewpoint as posts arrive, so the address holds the label. */
const postsHref = (viewpoint) => href({ viewpoint, limit: null });

function item(row) {
  const quotes = row.quotes.map((text, place) => {
    const link = webLink(row.quote_urls[place]);
    return el("blockquote", null, said(text), link && ["\u00a0", el("a", { href: link, target: "_blank", rel: "noopener noreferrer", "aria-label": t.original }, "↗")]);
  });
  return el("li", { "data-key": row.label, "data-series": row.emotion ?? "polarity" },
    el("a.viewpoint", { href: postsHref(row.label) },
      el("span.strong", null, t.quoted(said(row.label))),
      el("span.figures", null, percent(row.share)),
      el("span.bar", { style: { width: `${100 * row.share}%` } }),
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

export const viewpoints = {
  title: () => t.viewpoints,
  load: (view) => ask("viewpoints", scopeOf(view)),
  body: ({ rows: found, warnings }, view) => [
    el("p.note", null, span(...(stretchOf(view) ?? [view.start, view.end])), warnings.some((one) => SAMPLE.test(one)) && ` · ${t.sampled}`),
    viewpointList(found),
  ],
};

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

export const viewpointPosts = withinEvent({
  title: ({ state }) => (state.viewpoint === LEFT_OVER ? t.leftOverTitle : t.quoted(said(state.viewpoint))),
  load: (view) => postsBehind(view),
  body: ({ event, row, found }, view) => [
    backTo(event) || el("a.back", { href: href({ viewpoint: null, show: "viewpoints", limit: null }) }, t.viewpoints),
    row && facts(row),
    !found ? empty(t.regrouped) : found.length ? [postList(found), moreLink(found, view)] : empty(t.noPosts),
  ],
});
