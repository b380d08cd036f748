// Which documents the detail panel is about: an event's, a bucket's or the range's.

import { href, opening } from "../../core/address.js";
import { rows } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { said } from "../../core/text.js";
import { bucketEnd, iso, readTime } from "../../core/time.js";
import { oneOf } from "../../core/view.js";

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
  const [from, to] = stretchOf(view)?.map(iso) ?? [];
  return { ...(view.state.event ? { event: view.state.event } : view.query), ...(from && { from, to }) };
}

/** The open event in full. Null if none is open, or if its id is unknown: late data can change one. */
export async function loadEvent({ state }) {
  if (!state.event) return null;
  try {
    return (await rows("event", { id: state.event, language: t.language }))[0] ?? null;
  } catch (error) {
    if (error.status === 400) return null;
    throw error;
  }
}

/** Gives a part the open `event`, a way back to it, and a note in its place if that is gone. */
export function withinEvent(part) {
  return {
    ...part,
    async load(view) {
      const event = await loadEvent(view);
      return view.state.event && !event ? { isGone: true } : { event, ...(await part.load(view, event)) };
    },
    body: (data, view) =>
      data.isGone
        ? [el("p.empty", null, t.noSuchEvent), el("a.more", { href: opening({ show: "events" }) }, t.allEvents)]
        : part.body(data, view),
  };
}

export function backTo(event) {
  return event && el("a.back", { href: opening({ event: event.id }) }, event.headline ? said(event.headline) : t.untitled);
}
