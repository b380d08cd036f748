// One post or article, with its cues marked.

import { el } from "../core/dom.js";
import { count, moment, signed } from "../core/format.js";
import { t } from "../core/language.js";
import { outwardLink, seriesLabel } from "./parts.js";
import { languageOf, marked, placesOf, said } from "../core/text.js";

const EXCERPT = 160; // code points
const LEAD_IN = 30;

/** `sought` is the word or search to show in bold. */
export function postList(posts, sought = "") {
  return el("div.posts", null, posts.map((one) => post(one, sought)));
}

function post(row, sought) {
  // What makes a post neutral is any word at all, and explains nothing.
  const [cues, marks, titleMarks] = [row.cues, row.marks, row.title_marks].map(
    (found) => (row.emotion !== "neutral" && found) || [],
  );
  const counts = ["likes", "comments", "reposts"].filter((key) => row[key]);
  return el("article.post", { "data-key": row.id, "data-series": row.emotion ?? "polarity" },
    el("p.note.spread", null,
      el("span", null,
        row.emotion && [seriesLabel(row.emotion), " "],
        row.polarity == null ? t.unscored : signed(row.polarity),
        row.kind === "news" && el("span.tag", null, t.kinds.news),
      ),
      el("time", { datetime: row.posted_at }, row.posted_at ? moment(row.posted_at) : t.undated),
    ),
    row.title && el("p.text.title", { lang: languageOf(row.title) }, marked(row.title, titleMarks, placesOf(sought, row.title))),
    passage(row.text, marks, sought),
    row.quoted && el("blockquote", null, passage(row.quoted, [], sought)),
    el("p.note.spread", null,
      cues.length > 0 && el("span", null, t.cues, said(cues.join(" · "))),
      el("span", null, counts.map((key) => t.counts[key](count(row[key]))).join(" · ")),
      outwardLink(row.url, t.original),
    ),
  );
}

/** A long text is folded to an excerpt, which starts near the first match. */
function passage(text, marks, sought) {
  const matches = placesOf(sought, text);
  const paragraph = (...part) => el("p.text", { lang: languageOf(text) }, marked(text, marks, matches, ...part));
  if ([...text].length <= EXCERPT + LEAD_IN) return paragraph();
  const [start, end] = matches[0] ?? [0, 0];
  const from = end > EXCERPT ? Math.max(0, start - LEAD_IN) : 0;
  return el("div.folded", null,
    paragraph(from, from + EXCERPT),
    el("details", null, el("summary", null, t.wholeText), paragraph()),
  );
}
