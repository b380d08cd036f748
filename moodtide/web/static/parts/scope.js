// Which documents the detail panel is about: an event's, a bucket's or the range's.

import { href } from "../core/address.js";
import { el } from "../core/dom.js";
import { t } from "../core/language.js";
import { bucketEnd, iso, readTime } from "../core/time.js";
import { oneOf } from "../core/view.js";

const LIMITS = ["20", "60", "200"];

export const limitOf = ({ state }) => oneOf(state.limit, LIMITS, LIMITS[0]);

export function moreLink(found, view) {
  if (found.length < Number(limitOf(view))) return null;
  const limit = LIMITS[LIMITS.indexOf(limitOf(view)) + 1];
  return limit ? el("a.more", { href: href({ limit }) }, t.more) : el("p.note", null, t.mostShown(found.length));
}

/** The picked stretch of time, if any. An event is told whole, so the page's range does not cut it. */
export function stretchOf({ state, bucket, every }) {
  if (!state.event) return bucket && [bucket, bucketEnd(bucket, every)];
  const [from, to] = (state.during ?? "").split("/").map(readTime);
  return from && from < to ? [from, to] : null;
}

export function scopeOf(view) {
  const { state: { event, platform, region }, query } = view;
  const [from, to] = stretchOf(view)?.map(iso) ?? [];
  return { ...(event ? { event, platform, region } : query), ...(from && { from, to }) };
}
