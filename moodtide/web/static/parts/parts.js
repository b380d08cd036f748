// Small pieces that several panels share.

import { href, opening, screenHref } from "../core/address.js";
import { el } from "../core/dom.js";
import { band, percent } from "../core/format.js";
import { t } from "../core/language.js";
import { message, said } from "../core/text.js";
import { EMOTIONS, hasDocuments } from "../core/view.js";

export function heading(...content) {
  return el("h2", { tabindex: -1 }, content);
}

/** One of Bootstrap's icons. It always stands beside a word, or in a control with a label. */
export function icon(name) {
  return el(`i.bi.bi-${name}`, { "aria-hidden": "true" });
}

/** A screen's title, the question that it answers, and its main buttons. */
export function screenHead(title, purpose, ...actions) {
  return el("div.screen-head", null,
    el("div", null, el("h1", null, title), purpose && el("p.note", null, purpose)),
    el("div.actions", null, actions),
  );
}

/** An icon on a tile, in the colour of the nearest `data-level`. */
export function emblem(symbol, attributes) {
  return el("span.emblem", attributes, icon(symbol));
}

/** Fills a screen or a card that has nothing else to show, and offers the next step. */
export function gate(symbol, title, text, ...actions) {
  return el("div.gate", null, emblem(symbol), el("h2", null, title), text && el("p.note", null, text), el("div.actions", null, actions));
}

const NOTICE_ICONS = { info: "info-circle-fill", good: "check-circle-fill", warning: "exclamation-circle-fill", bad: "exclamation-triangle-fill" };

/** A remark in a tinted box. `level` is "info", "good", "warning" or "bad". */
export function notice(level, content, { symbol = NOTICE_ICONS[level], actions, ...attributes } = {}) {
  return el("div.notice", { "data-level": level, ...attributes }, el("div", null, icon(symbol), content), el("div.actions", null, actions));
}

/** Says why a view has nothing to show, if it has nothing. */
export function nothingGate({ project, watch, name }) {
  const next = (screen, label, keys) => el("a.btn.btn-primary", { href: screenHref(screen, keys) }, label);
  if (!watch) return gate("eye-slash", [t.noSuchWatch, said(name)], t.noSuchWatchHelp, next("watches", t.newWatch, { new: 1 }));
  if (watch.documents) return null;
  if (hasDocuments(project)) return gate("search", t.noDocumentsYet, t.noMatchYetHelp, next("watches", t.edit, { edit: name }));
  return gate("inbox", t.noDocumentsYet, t.noDocumentsYetHelp, next("files", t.addFile));
}

export const skeleton = () => el("div.skeleton", { role: "status", "aria-label": t.loading });

/** With no `share`, it only shows that work goes on. */
export function progressBar(label, share) {
  const isKnown = share != null;
  return el("div.progress", { role: "progressbar", "aria-label": label, "aria-valuenow": isKnown && Math.round(100 * share) },
    el("div.progress-bar", { "data-endless": !isKnown, "data-key": `${label} ${isKnown}`, style: { width: isKnown ? `${100 * share}%` : "" } }),
  );
}

/** One entry of a `dl`. */
export const fact = (name, value) => el("div", null, el("dt", null, name), el("dd", null, value));

/** Null unless `url`, which somebody else wrote, is that of a web page. */
export function outwardLink(url, text, attributes) {
  return /^https?:\/\//i.test(url ?? "") ? el("a", { href: url, target: "_blank", rel: "noopener noreferrer", ...attributes }, text) : null;
}

export function empty(text) {
  return el("p.empty", null, text);
}

export function problem(error, more) {
  const cause = error.status === 0 ? t.unreachable : [error.status >= 500 && t.failed, message(error.message)];
  return el("p.problem", null, cause, more && [" ", more]);
}

export const warning = (text) => notice("warning", message(text));

/** An answer's warnings, but for those of gaps, which a chart hatches. */
export function warningNotes(warnings) {
  return warnings.filter((one) => !/^(Gap in |[\d,]+ earlier gap)/.test(one)).map((one) => el("p.note", null, message(one)));
}

/** A row of links that set one key of the address. `choices` are `[value, label]`. */
export function switcher(label, key, current, choices, more = {}) {
  return el("div.switcher", { role: "group", "aria-label": label },
    choices.map(([value, text]) =>
      el("a", { href: href({ ...more, [key]: value }), "aria-current": value === current && "true" }, text),
    ),
  );
}

/** Links that each pick one emotion, or drop it if it is picked. */
export function emotionPicker(label, key, current) {
  return el("div.picker", { role: "group", "aria-label": label },
    EMOTIONS.map((emotion) => {
      const picked = emotion === current;
      const address = href({ [key]: picked ? null : emotion });
      return el("a", { href: address, "aria-current": picked && "true" }, seriesLabel(emotion));
    }),
  );
}

export function seriesLabel(series) {
  return el("span.series", { "data-series": series }, t.series[series]);
}

export function wordLinks(words, hrefOf = (word) => opening({ word })) {
  return el("div.chips", null,
    words.map((word) => el("a", { href: hrefOf(word), "data-key": word }, said(word))),
  );
}

export function hashtagLink(hashtag) {
  return el("a.hashtag", { href: opening({ q: hashtag }), "data-key": hashtag }, said(`#${hashtag}#`));
}

/** An emotion's share of a row, with its 95% band. */
export function shareOf(row, emotion) {
  return el("span.figures", null,
    seriesLabel(emotion), " ", percent(row[emotion]),
    el("span.note", { title: t.band }, bandOf(row, emotion)),
  );
}

export function bandOf(row, emotion) {
  const [low, high] = [row[`${emotion}_low`], row[`${emotion}_high`]];
  return low == null ? "" : t.aside(band(low, high));
}

/** Null where the scorer knows polarity only. */
export function shareBar(row) {
  if (row.joy == null) return null;
  const told = (emotion) => `${t.series[emotion]} ${percent(row[emotion])}${bandOf(row, emotion)}`;
  return el("div.shares", { role: "img", "aria-label": EMOTIONS.map(told).join(", ") },
    EMOTIONS.map((emotion) =>
      el("span", { "data-series": emotion, title: told(emotion), style: { flexGrow: row[emotion] } }),
    ),
  );
}

/** A table that scrolls sideways on a phone, by keyboard too. */
export function table(caption, headings, lines) {
  return el("div.scroller", { tabindex: 0, role: "group", "aria-label": caption, "data-key": caption },
    el("table", null,
      el("caption", null, caption),
      el("thead", null, el("tr", null, headings.map((text) => el("th", { scope: "col" }, text)))),
      el("tbody", null, lines.map((cells) => el("tr", null, cells.map((cell) => el("td", null, cell))))),
    ),
  );
}
