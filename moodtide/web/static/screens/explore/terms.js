// What people talk about: rising and top words, hashtags and stories.

import { opening } from "../../core/address.js";
import { ask } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { count, moment, span } from "../../core/format.js";
import { empty, hashtagLink, heading, shareBar, switcher, wordLinks } from "../../parts/parts.js";
import { message, said } from "../../core/text.js";
import { oneOf } from "../../core/view.js";
import { w } from "./words.js";

// `recent` lists are about what is new, so with an open range they take the last 24 hours.
const LISTS = {
  rising: { asks: { rising: true, limit: 20 }, recent: true },
  top: { asks: { limit: 20 } },
  hashtags: { asks: { hashtags: true, limit: 10 } },
  stories: { query: "stories", asks: { limit: 5, ids: "false" }, recent: true },
};
// The card on completeness tells of these already.
const TOLD_ELSEWHERE = /^(Gap in |Not counted: |[\d,]+ earlier gap|The watch .* is still filling in|The last run or import)/;

const listOf = ({ state }) => oneOf(state.list, Object.keys(LISTS), "rising");
const isRecent = (view) => view.preset === "24h" || (view.preset && LISTS[listOf(view)].recent);

export const terms = {
  subject: listOf,
  head: (view) => [
    heading(w.words),
    switcher(w.words, "list", listOf(view), Object.keys(LISTS).map((list) => [list, w.lists[list]])),
  ],
  load(view) {
    const { query = "hot", asks } = LISTS[listOf(view)];
    return ask(query, { ...(isRecent(view) ? view.filters : view.query), ...asks });
  },
  body({ rows, warnings }, view) {
    const list = listOf(view);
    const most = Math.max(...rows.map((row) => row.score));
    const item = (row) => (list === "stories" ? story(row) : term(row, most, list === "hashtags", view));
    return [
      el("p.note", null, isRecent(view) ? w.lastDayOfData : span(view.start, view.end), " · ", w.listHelp[list]),
      warnings.filter((one) => !TOLD_ELSEWHERE.test(one)).map((one) => el("p.note", null, message(one))),
      rows.length ? el(`ol.listing.${list}`, null, rows.map(item)) : empty(w.noWords),
    ];
  },
};

function story(row) {
  return el("li.story", { "data-key": row.first_id },
    row.hashtags.length > 0 && el("p.strong", null, hashtagLink(row.hashtags[0])),
    wordLinks(row.words.slice(0, 5)),
    shareBar(row),
    el("p.note", null, w.storyFacts(count(row.documents), moment(row.peak_at))),
  );
}

function term({ word, score, df }, most, isHashtag, { state }) {
  const key = isHashtag ? "q" : "word";
  return el("li", { "data-key": word },
    el("a.term", { href: opening({ [key]: word }), "aria-current": state[key] === word && "true", title: word },
      said(isHashtag ? `#${word}#` : word),
      el("span.figures", null, count(df)),
      el("span.bar", { style: { width: `${(100 * score) / most || 0}%` } }),
    ),
  );
}
