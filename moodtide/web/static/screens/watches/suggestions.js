// Words to keep out of the watch, and words to add to it. One click takes each.

import { el } from "../../core/dom.js";
import { count } from "../../core/format.js";
import { languageOf, marked, placesOf, said } from "../../core/text.js";
import { empty, heading, icon } from "../../parts/parts.js";
import { w } from "./words.js";

export function suggestions(take) {
  const offer = (row) => el("li", { "data-key": row.word },
    el("button.suggestion", { type: "button", title: w.reasons[row.reason], onclick: () => take(row) },
      icon(row.to === "any" ? "plus-circle" : "dash-circle"),
      el("span.visually-hidden", null, w.takes[row.to]),
      el("span.strong", null, said(row.word)),
      el("span.figures", null, w.changes[row.to](count(row.documents))),
      el("span.note", { lang: languageOf(row.example) }, marked(row.example, [], placesOf(row.word, row.example))),
    ),
  );
  const column = (found, list) => {
    const some = found.filter(({ to }) => to === list);
    return el("div", { "data-list": list, "data-key": list },
      el("h3", null, w.offers[list]),
      el("p.note", null, some.length ? w.offersHelp[list] : w.noOffers[list]),
      el("ul.listing", null, some.map(offer)),
    );
  };
  return {
    head: () => el("div.titles", null, heading(w.suggestions), el("span.note", null, w.suggestionsHelp)),
    body: (found) => (found.length ? el("div.offers", null, column(found, "none"), column(found, "any")) : empty(w.noSuggestions)),
  };
}
