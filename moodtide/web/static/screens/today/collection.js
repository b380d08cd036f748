// Whether collection is healthy, and the next step for each thing that is not.

import { screenHref } from "../../core/address.js";
import { el } from "../../core/dom.js";
import { count, moment } from "../../core/format.js";
import { t } from "../../core/language.js";
import { message, said } from "../../core/text.js";
import { MINUTE } from "../../core/time.js";
import { fact, heading, icon } from "../../parts/parts.js";
import { askTroubles } from "./facts.js";
import { w } from "./words.js";

const MOST_SHOWN = 5;
const ICONS = { good: "check-circle-fill", idle: "file-earmark-text", warning: "exclamation-circle-fill", bad: "exclamation-triangle-fill" };

export const collection = {
  head: () => [heading(w.collection), el("a", { href: screenHref("sources") }, w.allSources)],
  load: async (view) => ({ ...(await askTroubles(view)), stored: view.watch }),
  body: ({ troubles, notices, sources, stored }) => [
    el("ul.troubles.ruled", null, troubles.length ? troubles.slice(0, MOST_SHOWN).map(trouble) : calm(sources)),
    folded("troubles", w.moreTroubles, troubles.slice(MOST_SHOWN).map(trouble)),
    folded("notices", w.notices, notices.map((text) => el("li.note", null, message(text)))),
    stored.last && facts({ stored: count(stored.documents), newest: moment(Date.parse(stored.last) - MINUTE), sources }),
  ],
};

function facts(values) {
  return el("dl.facts", null, Object.entries(values).map(([name, value]) => fact(w.facts[name], value)));
}

function folded(kind, label, lines) {
  return lines.length > 0 && el("details", { "data-key": kind }, el("summary", null, label(lines.length)), el(`ul.${kind}`, null, lines));
}

function calm(sources) {
  if (sources) return line("good", w.healthy, w.healthyHelp(sources));
  return line("idle", w.filesOnly, w.filesOnlyHelp, step("files", t.addFile), step("sources", w.addSource));
}

function trouble({ kind, level, screen, source, reason, number, time }) {
  const [title, next] = w.troubles[kind]({ source: said(source ?? ""), number: count(number ?? 0), time: time && moment(time) });
  return line(level, title, [reason && el("span.reason", null, message(reason)), next], step(screen, w.open[screen]));
}

const step = (screen, label) => el("a.btn.btn-plain.btn-sm", { href: screenHref(screen) }, label);

function line(level, title, text, ...steps) {
  return el("li", { "data-level": level },
    icon(ICONS[level]),
    el("div", null, el("p.strong", null, title), el("p.note", null, text)),
    el("div.actions", null, steps),
  );
}
