// Wires the panels to the address, and polls the project to keep them live.

import { go, href, isOpen, onAddress, opening, readState } from "./address.js";
import { ApiError, pollProject } from "./api.js";
import { closeDates, controls, listenToControls, searchForm, session, watchName } from "./controls.js";
import { detail, followDetail } from "./detail.js";
import { el, patch } from "./dom.js";
import { otherEvents } from "./events.js";
import { moment } from "./format.js";
import { completeness, mood } from "./glance.js";
import { health } from "./health.js";
import { setLanguage, t } from "./language.js";
import { lead } from "./lead.js";
import { Panel } from "./panel.js";
import { problem } from "./parts.js";
import { message, prose, said } from "./text.js";
import { setZone, shortIso } from "./time.js";
import { timeline } from "./timeline.js";
import { keepToken, tokenForm } from "./token.js";
import { turns } from "./turns.js";
import { rangeOfOldLink, viewOf } from "./view.js";
import { words } from "./words.js";

const POLL_INTERVAL = 3000;

const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");
const parts = { lead, events: otherEvents, timeline, mood, turns, completeness, detail, words, health };
const panels = Object.entries(parts).map(([id, part]) => new Panel(byId(id), part));

let project = null;
let failure = null; // of the last poll
let answeredAt;
let polling = false;
let timer;

/** Draws all but the panels. Gives the view, if there is anything for them to show. */
function drawFrame() {
  const state = readState();
  setLanguage(state.lang);
  const locked = failure?.status === 401;
  const view = project && !locked ? viewOf(state, project) : null;
  document.title = view ? `${watchName(view.name)} · Moodtide` : "Moodtide";
  patch(byId("session"), session(view && !failure));
  patch(byId("controls"), view && controls(view));
  patch(byId("search"), view && searchForm(view));
  patch(byId("notice"), locked ? tokenForm() : notices(view));
  main.hidden = !view?.watch?.documents;
  return main.hidden ? null : view;
}

function notices(view) {
  const gate = (title, text) => el("div.gate", null, el("h2", null, title), el("p.note", null, text));
  if (!view && !failure) return gate(t.loading);
  if (!view) return gate(t.noResults, [failure.status ? message(failure.message) : t.unreachable]);
  const isEmpty = project.watches.every((watch) => !watch.documents);
  return [
    failure && problem(failure, t.outdated(moment(answeredAt))),
    view.unreadable.length > 0 && el("p.problem", null, t.unreadable(view.unreadable.join(", "))),
    !view.watch && gate([t.noSuchWatch, said(view.name)], prose(t.noSuchWatchHelp)),
    view.watch?.documents === 0 && gate(t.noDocumentsYet, isEmpty ? prose(t.noDocumentsYetHelp) : t.noMatchYetHelp),
  ];
}

function show(chosen) {
  const view = drawFrame();
  // What was typed or picked gives way to the address.
  for (const form of document.querySelectorAll("header form, #searching")) form.reset();
  if (!view) return;
  for (const panel of panels) panel.show(view);
  followDetail(view, chosen);
}

/** The project's largest watch is likelier to be wanted than `all`, or than a facet. */
function completeAddress() {
  const [largest] = project.watches
    .filter(({ name, within, documents }) => name !== "all" && !within && documents)
    .sort((a, b) => b.documents - a.documents);
  if (!readState().watch) history.replaceState(null, "", href({ watch: largest?.name ?? "all" }));
  const [from, to] = rangeOfOldLink(viewOf(readState(), project))?.map(shortIso) ?? [];
  if (from) history.replaceState(null, "", href({ from, to, last: null }));
}

async function poll() {
  if (polling) return;
  clearTimeout(timer);
  polling = true;
  const isFirst = !project;
  try {
    const polled = await pollProject();
    setZone(polled.timezone);
    [project, failure, answeredAt] = [polled, null, Date.now()];
  } catch (error) {
    if (!(error instanceof ApiError)) reportError(error);
    failure = error;
  }
  polling = false;
  const locked = failure?.status === 401;
  if (!locked) timer = setTimeout(() => document.hidden || poll(), POLL_INTERVAL);
  if (isFirst && project) completeAddress();
  const wasHidden = main.hidden;
  const view = drawFrame();
  if (locked) document.querySelector("#token input").focus();
  else if (view && wasHidden) show(true);
  else if (view && !failure) for (const panel of panels) panel.refresh(view);
}

onAddress(show);
listenToControls();
document.addEventListener("visibilitychange", () => document.hidden || poll());
document.addEventListener("submit", ({ target }) => {
  if (target.id !== "token") return;
  keepToken(target.elements.token.value);
  target.reset();
  poll();
});
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || (key === "Escape" && closeDates()) || target.matches("input, select")) return;
  if (key === "Escape" && isOpen(readState())) go(opening());
  if (key === "/" && !event.ctrlKey && !event.metaKey && !main.hidden) {
    event.preventDefault();
    document.querySelector("#searching input").focus();
  }
});
drawFrame();
poll();
