// One watch over a range: what happened, how people felt, when that turned, and the posts behind it.

import { href, opening, readState, screenHref } from "../../core/address.js";
import { lull } from "../../core/api.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { Panel } from "../../core/panel.js";
import { shortIso } from "../../core/time.js";
import { mainWatches, rangeOfOldLink, viewOf } from "../../core/view.js";
import { controls, searchForm, watchName } from "../../parts/controls.js";
import { loadFacets } from "../../parts/facets.js";
import { icon, nothingGate, screenHead } from "../../parts/parts.js";
import { detail } from "./detail.js";
import { otherEvents } from "./events.js";
import { gaps } from "./gaps.js";
import { completeness, mood } from "./glance.js";
import { isSparse } from "./grain.js";
import { lead } from "./lead.js";
import { terms } from "./terms.js";
import { afterChart, timeline } from "./timeline.js";
import { turns } from "./turns.js";
import { w } from "./words.js";

export default function mount(element) {
  const panels = [];
  const panel = (id, part) => {
    const section = el("section", { id });
    panels.push(new Panel(section, part));
    return section;
  };
  const [top, side] = [el("div.stack"), detail()];
  const grid = el("div.with-detail", null,
    el("div", { id: "panels" },
      el("div", { id: "happened" }, panel("lead", lead), panel("events", otherEvents)),
      el("div", { id: "glance" }, panel("mood", mood), panel("completeness", afterChart(completeness))),
      panel("timeline", timeline),
      panel("turns", turns),
      panel("words", afterChart(terms)),
      panel("gaps", gaps),
    ),
    side.element,
  );
  panels.push(side);
  element.append(top, grid);

  let asked; // the view as the address has it
  let sparse = null; // the documents last found too few for hours
  let facets;

  const documentsOf = ({ query, state }) => JSON.stringify([query, state.every]);
  const isByDay = () => sparse === documentsOf(asked) && !asked.turn && !asked.bucket;
  const suited = () => ({ ...(isByDay() ? viewOf({ ...asked.state, every: "1d" }, asked.project) : asked), facets });

  /** Says whether there is anything for the panels to show. */
  function drawTop(view) {
    const nothing = nothingGate(view);
    document.title = `${watchName(view.name)} · Moodtide`;
    patch(top, screenHead(t.screens.explore, w.purpose, view.watch && actions(view)), controls(view), nothing);
    patch(side.search, searchForm(view, w.searchPosts, (q) => opening({ q })));
    grid.hidden = Boolean(nothing);
    return !nothing;
  }

  /** What the documents say about how to show them. Where that fails, the panels say why. */
  async function learn() {
    const [view, wasByDay] = [asked, isByDay()];
    const isFew = await isSparse(view).catch(() => wasByDay);
    if (view !== asked || !element.isConnected) return;
    sparse = isFew ? documentsOf(view) : null;
    if (isByDay() !== wasByDay) draw("show");
    await lull();
    const { watch, from, to } = view.query;
    const found = await loadFacets({ watch, from, to }).catch(() => undefined);
    if (view !== asked || !element.isConnected) return;
    facets = found;
    drawTop(suited());
  }

  function draw(how, chosen) {
    const view = suited();
    if (drawTop(view)) for (const one of panels) one[how](view, chosen);
  }

  function show({ project }, chosen) {
    const before = asked;
    asked = completedView(project);
    if (asked.name !== before?.name) facets = undefined;
    draw("show", chosen);
    if (!grid.hidden) learn();
  }

  function refresh(view) {
    if (grid.hidden) return show(view, true);
    asked = view;
    draw("refresh");
    learn();
  }

  return { show, refresh };
}

function actions({ name, watch, mayChange, state: { last, from, to } }) {
  return [
    mayChange && name !== "all" && el("a.btn.btn-plain", { href: screenHref("watches", { edit: name }), "data-key": "edit" }, icon("pencil"), w.editWatch),
    watch.documents > 0 && el("a.btn.btn-primary", { href: screenHref("reports", { watch: name, last, from, to }), "data-key": "report" }, icon("file-earmark-text"), t.makeReport),
  ];
}

function completedView(project) {
  if (!readState().watch) history.replaceState(null, "", href({ watch: mainWatches(project)[0] ?? "all" }));
  const [from, to] = rangeOfOldLink(viewOf(readState(), project))?.map(shortIso) ?? [];
  if (from) history.replaceState(null, "", href({ from, to, last: null }));
  return viewOf(readState(), project);
}
