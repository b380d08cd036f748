// Named stretches of time above a chart, packed into few rows.

import { el } from "../core/dom.js";
import { said } from "../core/text.js";
import { partOf } from "./plot.js";

const LABEL = 0.28; // the least part of the chart's width that a name gets
const NARROW_LABEL = 0.48;
const SPACE = 0.015;
const NARROW = matchMedia("(width < 44rem)");

/** A stretch has a plain `title`, a `series` for its colour, and an `href`. */
export function stretchRows(spec) {
  return packed(spec, NARROW.matches ? NARROW_LABEL : LABEL).map((row) => el("div.stretch-row", null, row.map(link)));
}

/** Rows of stretches, whose places are parts of the chart's width. */
export function packed({ stretches = [], ...spec }, leastWidth = LABEL) {
  const place = (time) => partOf(spec, time);
  const rows = stretches.map(() => []);
  for (const stretch of stretches) {
    const [from, to] = [place(stretch.from), place(stretch.to)];
    const width = Math.max(to - from, leastWidth);
    // Near the right edge, a name runs leftwards from where its stretch ends.
    const left = from + width > 1 ? Math.max(0, to - width) : from;
    const isFree = (row) => row.every((one) => left > one.left + one.width + SPACE || one.left > left + width + SPACE);
    rows.find(isFree).push({ ...stretch, from, to, left, width });
  }
  return rows.filter((row) => row.length);
}

/** The list of events has the same links, so the keyboard need not pass through these. */
function link({ key, from, to, left, width, title, series, href, current }) {
  const part = (value) => `${100 * value}%`;
  const side = left < from ? "right" : "left";
  return el("a.stretch", {
    href, tabindex: -1, "aria-current": current && "true", "data-key": key, "data-series": series, "data-side": side,
    style: { left: part(left), width: part(width) },
  }, said(title), el("i", { style: { [side]: 0, width: part((to - from) / width) } }));
}
