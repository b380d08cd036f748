// One event, told in full. Every figure opens the posts behind it.

import { screenHref } from "../../core/address.js";
import { el, patch } from "../../core/dom.js";
import { span } from "../../core/format.js";
import { t } from "../../core/language.js";
import { Latest } from "../../core/latest.js";
import { Panel } from "../../core/panel.js";
import { said } from "../../core/text.js";
import { searchForm, watchName } from "../../parts/controls.js";
import { eventHref, headlineOf, stateOf } from "../../parts/events.js";
import { gate, icon, problem, screenHead, skeleton } from "../../parts/parts.js";
import { writtenAnalysis } from "../../parts/written.js";
import { course } from "./course.js";
import { detail } from "./detail.js";
import { loadEvent } from "./event.js";
import { notable } from "./notable.js";
import { feeling, opinion, platforms, regions } from "./people.js";
import { summary } from "./summary.js";
import { timeline } from "./timeline.js";
import { w } from "./words.js";

export default function mount(element) {
  const panels = [];
  const panel = (id, part) => {
    const section = el("section", { id });
    panels.push(new Panel(section, { subject: ({ event }) => event.id, ...part }));
    return section;
  };
  const [top, written, side] = [el("div.stack"), el("div.written"), detail()];
  const page = el("div.with-detail", null,
    el("article", null,
      panel("summary", summary),
      written,
      panel("timeline", timeline),
      panel("course", course),
      panel("opinion", opinion),
      el("div.cards", null, panel("feeling", feeling), panel("platforms", platforms), panel("regions", regions)),
      panel("notable", notable),
    ),
    side.element,
  );
  element.append(top, page);

  const latest = new Latest();
  let shown = null; // the event's id

  function load(view, how, chosen) {
    if (how === "show" && view.state.event !== shown) drawInstead(skeleton());
    latest.ask(() => loadEvent(view), (event, error) => {
      if (!element.isConnected) return;
      if (event) draw({ ...view, event }, shown ? how : "show", chosen);
      else if (!error) drawInstead(gone(view));
      else if (how === "show" || !shown) drawInstead(problem(error));
    });
  }

  function drawInstead(content) {
    [shown, page.hidden] = [null, true];
    patch(top, screenHead(t.screens.event), content);
  }

  function draw(view, how, chosen) {
    const { event } = view;
    [shown, page.hidden] = [event.id, false];
    document.title = `${event.headline || t.untitled} · Moodtide`;
    patch(top, masthead(view));
    patch(written, writtenAnalysis(view, { event: event.id }));
    patch(side.search, searchForm(view, w.searchEvent, (q) => eventHref(event, { q })));
    // A platform or a region in the address narrows only the posts.
    for (const one of panels) one[how]({ ...view, filters: null });
    side[how](view, chosen);
  }

  return {
    show: (view, chosen) => load(view, "show", chosen),
    refresh: (view) => latest.isWaiting || load(view, "refresh"),
  };
}

function exploreHref({ watch, last, from, to }, more) {
  return screenHref("explore", { watch, last, from, to, ...more });
}

function masthead({ event, state }) {
  return el("header.masthead", null,
    el("a.back", { href: exploreHref({ ...state, watch: event.watch }) }, said(watchName(event.watch))),
    screenHead(headlineOf(event), [stateOf(event), span(event.began_at, event.last_at)],
      el("a.btn.btn-primary", { href: screenHref("reports", { event: event.id }) }, icon("file-earmark-text"), t.makeReport),
    ),
  );
}

function gone({ state }) {
  const list = el("a.btn.btn-primary", { href: exploreHref(state, { show: "events" }) }, t.allEvents);
  return state.event ? gate("search", w.noSuchEvent, w.noSuchEventHelp, list) : gate("search", w.pickEvent, null, list);
}
