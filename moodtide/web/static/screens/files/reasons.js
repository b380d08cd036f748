// Why rows were rejected, with examples.

import { el } from "../../core/dom.js";
import { count } from "../../core/format.js";
import { message, said } from "../../core/text.js";
import { w } from "./words.js";

export function reasonList(reasons) {
  return el("ul.reasons", null,
    reasons.map(({ reason, rows, examples }) => {
      const [title, help] = w.reasons[reason] ?? [message(reason)];
      return el("li", { "data-key": reason },
        el("p", null, el("span.strong", null, title), el("span.tag", null, w.rows(count(rows)))),
        help && el("p.note", null, help),
        el("dl.examples", null, examples.map(example)),
      );
    }),
  );
}

function example({ table, number, cells }) {
  return [
    el("dt", null, table && [said(table), " "], number && w.row(number)),
    el("dd", null, cells.map(([name, cell]) => el("span", null, el("span.note", null, said(name)), " ", cell ? said(cell) : el("i", null, w.emptyCell)))),
  ];
}
