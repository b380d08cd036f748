// What the report is about: the address, completed, as the server is asked it.

import { href, readState } from "../../core/address.js";
import { t } from "../../core/language.js";
import { DAY, bucketStart, iso, readTime } from "../../core/time.js";
import { mainWatches, oneOf, viewOf } from "../../core/view.js";

export const LANGUAGES = { zh: "中文", en: "English" };

const LIVE = 2 * DAY;
const MOST_WHOLE = { length: 92 * DAY, documents: 100_000 };

export function completedView(project) {
  const state = readState();
  if (state.event) return viewOf(state, project);
  const watch = state.watch ?? mainWatches(project)[0] ?? "all";
  const isWhole = !(state.last || state.from || state.to) && isClosed(project, watch);
  if (isWhole || !state.watch) history.replaceState(null, "", href({ watch, last: isWhole ? "all" : state.last }));
  return viewOf(readState(), project);
}

/**
 * An imported file's story may lie anywhere in it, and its last week may be a trickle.
 * A report reads past all the documents of its range, so it is the project that must be small.
 */
function isClosed({ watches }, name) {
  const [watch, all] = [name, "all"].map((wanted) => watches.find((one) => one.name === wanted));
  if (!watch?.documents) return false;
  const [first, last] = [watch.first, watch.last].map(readTime);
  return Date.now() - last > LIVE && last - first <= MOST_WHOLE.length && all.documents <= MOST_WHOLE.documents;
}

export function questionOf({ state, project, name, preset, start, end, follows }) {
  const language = oneOf(state.in, Object.keys(LANGUAGES), t.language);
  if (state.event) return { event: state.event, language };
  // A preset that reached back beyond the oldest post would be told as a gap.
  const oldest = readTime(project.watches.find((one) => one.name === "all").first);
  const from = preset && oldest ? Math.max(start, bucketStart(oldest, "1h")) : start;
  return { watch: name, start: iso(from), end: follows ? null : iso(end), language };
}
