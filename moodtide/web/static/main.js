// Shows the screen that the address names, and polls the project to keep it live.

import { loadWhenIdle } from "./charts/plot.js";
import { href, onAddress, readState } from "./core/address.js";
import { onChange, pollProject } from "./core/api.js";
import { el, patch, startAfresh } from "./core/dom.js";
import { moment } from "./core/format.js";
import { setLanguage, t } from "./core/language.js";
import { Latest } from "./core/latest.js";
import { loadMessages } from "./core/messages.js";
import { message } from "./core/text.js";
import { setZone } from "./core/time.js";
import { hasDocuments, viewOf } from "./core/view.js";
import { drawMenu } from "./menu.js";
import { fileWorkNotice, followFileWork } from "./parts/importing.js";
import { gate, problem } from "./parts/parts.js";
import { tokenForm } from "./parts/signing.js";
import { load, screenOf } from "./screens.js";

const POLL_INTERVAL = 3000;

const [notice, stage] = ["notice", "screen"].map((id) => document.getElementById(id));
const [polls, shows] = [new Latest(), new Latest()];

let project = null;
let failure; // of the last poll
let answeredAt;
let timer;
let screen = null; // the one on the stage

const isLocked = () => failure?.status === 401;
const currentView = () => (project && !isLocked() ? viewOf(readState(), project) : null);

/** Draws all but the screen. */
function drawFrame(view) {
  drawMenu(screenOf(readState()), view, !failure);
  patch(notice, isLocked() ? tokenForm() : notices(view));
}

function notices(view) {
  if (!view && !failure) return el("p.empty", null, t.loading);
  if (!view) return gate("plug", t.noResults, failure.status ? message(failure.message) : t.unreachable);
  return [
    failure && problem(failure, t.outdated(moment(answeredAt))),
    view.unreadable.length > 0 && el("p.problem", null, t.unreadable(view.unreadable.join(", "))),
    screenOf(view.state) !== "files" && fileWorkNotice(),
  ];
}

/** `chosen` is false for Back and Forward. */
function show(chosen) {
  setLanguage(readState().lang);
  const isNew = project && !project.sources.length && !hasDocuments(project);
  if (isNew && screenOf(readState()) === "today") history.replaceState(null, "", href({ screen: "files" }));
  const name = screenOf(readState());
  const ready = () => Promise.all([project && load(name, !failure), loadMessages(t.language)]);
  return shows.ask(ready, ([next] = []) => present(next, chosen));
}

function present(next, chosen) {
  const view = currentView();
  drawFrame(view);
  stage.hidden = !view || !next;
  if (stage.hidden) return;
  document.title = `${t.screens[next.name]} · Moodtide`;
  if (next !== screen) putOnStage(next, chosen);
  screen.show(view, chosen);
  drawFrame(view); // the screen may have completed the address, which the menu passes on
}

/** Back returns to the place from which a link was followed. */
function putOnStage(next, chosen) {
  const before = screen;
  if (before && chosen) before.leftAt = scrollY;
  screen = next;
  stage.replaceChildren(screen.element);
  if (before) startAfresh(chosen ? 0 : screen.leftAt);
  if (hasDocuments(project)) loadWhenIdle();
}

function poll() {
  clearTimeout(timer);
  return polls.ask(pollProject, takePoll);
}

async function takePoll(answer, error) {
  const before = currentView();
  failure = error;
  if (answer) {
    setZone(answer.timezone);
    [project, answeredAt] = [answer, Date.now()];
    followFileWork(project).then(() => isLocked() || patch(notice, notices(currentView())));
  }
  if (!isLocked()) timer = setTimeout(() => document.hidden || poll(), POLL_INTERVAL);
  const view = currentView();
  if (stage.hidden || before?.mayChange !== view?.mayChange) {
    await show(true);
    if (isLocked()) notice.querySelector("input")?.focus();
  } else {
    drawFrame(view);
    if (!failure && screen.name === screenOf(view.state)) screen.refresh(view);
  }
}

onAddress(show);
onChange(poll);
document.addEventListener("visibilitychange", () => document.hidden || poll());
document.addEventListener("submit", (event) => event.preventDefault());
show(true);
poll();
