// Where posts may be missing in this range. The screen Sources has the rest of the crawl's health.

import { screenHref } from "../../core/address.js";
import { rows } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { moment, span } from "../../core/format.js";
import { message, said } from "../../core/text.js";
import { heading, table } from "../../parts/parts.js";
import { w } from "./words.js";

const MOST_ROWS = 20;

export const gaps = {
  head: () => [heading(w.gapsTitle), el("a", { href: screenHref("sources") }, w.seeSources)],
  load: ({ query }) => rows("gaps", query),
  body(found) {
    const when = (gap) => (gap.ends_at ? span(gap.starts_at, gap.ends_at) : w.since(moment(gap.starts_at)));
    const lines = found.slice(-MOST_ROWS).reverse().map((gap) => [said(gap.source), when(gap), message(gap.reason)]);
    return lines.length > 0 && table(w.gapsInRange(lines.length, found.length), w.gapColumns, lines);
  },
};
