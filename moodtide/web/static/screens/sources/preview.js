// What an address would give: a verdict, the feeds that it names, and a few of its articles.

import { el } from "../../core/dom.js";
import { count, moment } from "../../core/format.js";
import { message, said } from "../../core/text.js";
import { button } from "../../parts/forms.js";
import { notice } from "../../parts/parts.js";
import { w } from "./words.js";

const BRISK_SECONDS = 1;

/** `use(url)` tries one of the feeds instead. */
export function previewOf(preview, use) {
  const { articles, feeds, trouble } = preview;
  return [
    trouble ? troubleOf(preview) : notice("good", w.found(w.kinds[preview.kind], preview.listed)),
    feeds.length > 0 && el("div.feeds", null,
      el("p", null, w.hasFeeds(feeds.length)),
      el("div.actions", null, feeds.map(({ url, title }) =>
        button(el("span", null, said(title || url.replace(/^https?:\/\//, ""))), { symbol: "rss", title: url, onclick: () => use(url) }),
      )),
    ),
    articles.length > 0 && el("ol.articles.ruled", { "aria-label": w.samples }, articles.map(article)),
    articles.some((one) => !one.posted_at) && notice("warning", w.undatedHelp),
    el("ul.remarks", null, remarks(preview).filter(Boolean).map((remark) => el("li", null, remark))),
  ];
}

function troubleOf({ trouble, detail }) {
  const [title, help] = w.troubles[trouble];
  return notice("warning", [el("p.strong", null, title), el("p", null, help), detail && el("p.note", null, message(detail))]);
}

function article({ title, posted_at: postedAt, opening, characters }) {
  return el("li", null,
    el("div.spread", null,
      el("h3", null, title ? said(title) : w.untitled),
      el("span.note.figures", null, postedAt ? moment(postedAt) : w.undated, " · ", w.characters(count(characters))),
    ),
    el("p.note", null, said(opening)),
  );
}

function remarks({ trouble, forbidden, forbidden_urls: urls, other_hosts: hosts, elsewhere, pause_seconds: pause }) {
  return [
    forbidden > 0 && el("details", null,
      el("summary", null, w.forbidden(forbidden)),
      urls.map((url) => el("p", null, url)),
    ),
    !forbidden && !trouble && w.nothingForbidden,
    hosts.length > 0 && w.otherHosts(hosts.join(", ")),
    elsewhere > 0 && !trouble && w.elsewhere(elsewhere),
    pause > BRISK_SECONDS && w.slowPace(pause),
  ];
}
