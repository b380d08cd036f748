// Where posts may be missing in this range. The screen Sources has the rest of the crawl's health.

import { screenHref } from "../../core/address.js";
import { rows } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { moment, span } from "../../core/format.js";
import { t } from "../../core/language.js";
import { message, said } from "../../core/text.js";
import { heading, table } from "../../parts/parts.js";

const MOST_ROWS = 20;

export const gaps = {
  head: () => [heading(t.gapsTitle), el("a", { href: screenHref("sources") }, t.seeSources)],
  load: ({ query }) => rows("gaps", query),
  body(found) {
    const when = (gap) => (gap.ends_at ? span(gap.starts_at, gap.ends_at) : t.since(moment(gap.starts_at)));
    const lines = found.slice(-MOST_ROWS).reverse().map((gap) => [said(gap.source), when(gap), message(gap.reason)]);
    return lines.length > 0 && table(t.gapsInRange(lines.length, found.length), t.gapColumns, lines);
  },
};
