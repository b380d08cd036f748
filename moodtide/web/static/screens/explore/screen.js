// One watch over a range: what happened, how people felt, when that turned, and the posts behind it.

import { go, href, isOpen, opening, readState } from "../../core/address.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { Panel } from "../../core/panel.js";
import { shortIso } from "../../core/time.js";
import { rangeOfOldLink, viewOf } from "../../core/view.js";
import { controls, searchForm, watchName } from "../../parts/controls.js";
import { nothingGate } from "../../parts/parts.js";
import { detail, element as detailElement, followDetail } from "./detail.js";
import { otherEvents } from "./events.js";
import { completeness, mood } from "./glance.js";
import { health } from "./health.js";
import { lead } from "./lead.js";
import { timeline } from "./timeline.js";
import { turns } from "./turns.js";
import { words } from "./words.js";

export default function mount(element) {
  const panels = [new Panel(detailElement, detail)];
  const panel = (id, part) => {
    const section = el("section", { id });
    panels.push(new Panel(section, part));
    return section;
  };
  const [top, search] = [el("div.stack"), el("div", { id: "search" })];
  const grid = el("div", { id: "panels" },
    el("div", { id: "happened" }, panel("lead", lead), panel("events", otherEvents)),
    el("div", { id: "glance" }, panel("mood", mood), panel("completeness", completeness)),
    panel("timeline", timeline),
    panel("turns", turns),
    panel("words", words),
    el("div", { id: "side" }, search, detailElement),
    panel("health", health),
  );
  element.append(top, grid);

  /** Says whether there is anything for the panels to show. */
  function drawTop(view) {
    const nothing = nothingGate(view);
    document.title = `${watchName(view.name)} · Moodtide`;
    patch(top, el("h1.visually-hidden", null, t.screens.explore), controls(view), nothing);
    patch(search, searchForm(view));
    grid.hidden = Boolean(nothing);
    return !nothing;
  }

  function show({ project }, chosen) {
    const view = completedView(project);
    if (!drawTop(view)) return;
    for (const one of panels) one.show(view);
    followDetail(view, chosen);
  }

  function refresh(view) {
    if (grid.hidden) show(view, true);
    else if (drawTop(view)) for (const one of panels) one.refresh(view);
  }

  document.addEventListener("keydown", (event) => element.isConnected && !grid.hidden && onKey(event));
  return { show, refresh };
}

/** The project's largest watch is likelier to be wanted than `all`, or than a facet. */
function completedView(project) {
  const [largest] = project.watches
    .filter(({ name, within, documents }) => name !== "all" && !within && documents)
    .sort((a, b) => b.documents - a.documents);
  if (!readState().watch) history.replaceState(null, "", href({ watch: largest?.name ?? "all" }));
  const [from, to] = rangeOfOldLink(viewOf(readState(), project))?.map(shortIso) ?? [];
  if (from) history.replaceState(null, "", href({ from, to, last: null }));
  return viewOf(readState(), project);
}

function onKey(event) {
  const { key, target } = event;
  if (event.isComposing || target.closest("input, select, .modal, .offcanvas-lg.show")) return;
  if (key === "Escape" && isOpen(readState())) go(opening());
  if (key === "/" && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    document.querySelector("#searching input").focus();
  }
}
