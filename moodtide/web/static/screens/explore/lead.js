// What happened: the leading event, with a sentence on what people say and ask for.

import { opening } from "../../core/address.js";
import { lull, rows } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { canTell, emotionOf, eventHref, feelingOf, headlineOf, stateOf } from "../../parts/events.js";
import { filtersOf } from "../../parts/controls.js";
import { loadEvents } from "./events.js";
import { count, moment, percent } from "../../core/format.js";
import { t } from "../../core/language.js";
import { heading, shareBar } from "../../parts/parts.js";
import { said } from "../../core/text.js";
import { w } from "./words.js";

const ASKS_SHOWN = 3;
const FEWEST_VOICES = 3; // what two people say does not sum up an event

const asking = (viewpoints) => viewpoints.filter(({ asks }) => asks).slice(0, ASKS_SHOWN);

export const lead = {
  subject: ({ query }) => query,
  head: (view) => [
    heading(t.whatHappened),
    filtersOf(view).length > 0 && el("span.note", null, w.ofWholeWatch),
  ],
  async load(view, early) {
    const { lead: event } = await loadEvents(view);
    if (!event) return { viewpoints: [] };
    early({ event, viewpoints: [], isEarly: true });
    await lull();
    const viewpoints = await rows("viewpoints", { event: event.id });
    return { event, viewpoints: viewpoints.filter(({ voices }) => voices >= FEWEST_VOICES) };
  },
  body({ event, viewpoints, isEarly }) {
    if (!event) {
      return [
        el("p.answer", null, w.noEvent),
        el("p.note", null, w.noEventHelp, " ", el("a", { href: opening({ show: "viewpoints" }) }, w.seeViewpoints)),
      ];
    }
    const quoted = ({ label, share }) =>
      el("a", { href: eventHref(event, { viewpoint: label }) }, t.quoted(said(label)), el("span.note", null, t.aside(percent(share))));
    const says = viewpoints.slice(0, 1).filter(({ asks }) => !asks).map(quoted);
    const [quotation] = (asking(viewpoints)[0] ?? viewpoints[0])?.quotes ?? [];
    const voices = el("a", { href: eventHref(event, { show: "posts" }) }, t.voiceCount(count(event.voices)));
    return [
      el("p.answer", null, el("a", { href: eventHref(event) }, headlineOf(event))),
      el("p.sentence", null, w.leadSentence(moment(event.began_at), voices, says, asking(viewpoints).map(quoted))),
      el("div.quotation", null, isEarly && el("div.skeleton"), quotation && el("blockquote", null, said(quotation))),
      canTell(event) && shareBar(event),
      el("p.about", null,
        stateOf(event),
        emotionOf(event) && el("a.plain", { href: eventHref(event, { show: "posts", emotion: emotionOf(event) }) }, feelingOf(event)),
        el("a.onward", { href: eventHref(event) }, w.wholeStory),
      ),
    ];
  },
};
