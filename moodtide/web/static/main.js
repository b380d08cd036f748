// Shows the screen that the address names, and polls the project to keep it live.

import { href, onAddress, readState } from "./core/address.js";
import { ApiError, onChange, pollProject } from "./core/api.js";
import { el, patch } from "./core/dom.js";
import { moment } from "./core/format.js";
import { setLanguage, t } from "./core/language.js";
import { loadMessages } from "./core/messages.js";
import { message } from "./core/text.js";
import { setZone } from "./core/time.js";
import { viewOf } from "./core/view.js";
import { drawMenu } from "./menu.js";
import { gate, problem } from "./parts/parts.js";
import { tokenForm } from "./parts/signing.js";
import { load, screenOf } from "./screens.js";

const POLL_INTERVAL = 3000;

const [notice, stage] = ["notice", "screen"].map((id) => document.getElementById(id));

let project = null;
let failure = null; // of the last poll
let answeredAt;
let polls = 0;
let timer;
let shows = 0;
let screen = null; // the one on the stage

const isLocked = () => failure?.status === 401;
const currentView = () => (project && !isLocked() ? viewOf(readState(), project) : null);

/** Draws all but the screen. */
function drawFrame(view) {
  drawMenu(screenOf(readState()), view, !failure);
  patch(notice, isLocked() ? tokenForm() : notices(view));
  stage.hidden = !view;
}

function notices(view) {
  if (!view && !failure) return gate(t.loading);
  if (!view) return gate(t.noResults, failure.status ? message(failure.message) : t.unreachable);
  return [
    failure && problem(failure, t.outdated(moment(answeredAt))),
    view.unreadable.length > 0 && el("p.problem", null, t.unreadable(view.unreadable.join(", "))),
  ];
}

/** `chosen` is false for Back and Forward. */
async function show(chosen) {
  const turn = ++shows;
  setLanguage(readState().lang);
  const isNew = project && !project.sources.length && project.watches.every(({ documents }) => !documents);
  if (isNew && screenOf(readState()) === "today") history.replaceState(null, "", href({ screen: "files" }));
  const name = screenOf(readState());
  const [next] = await Promise.all([project && load(name), loadMessages(t.language)]);
  if (turn !== shows) return;
  const view = currentView();
  drawFrame(view);
  if (!view || !next) return;
  document.title = `${t.screens[name]} · Moodtide`;
  if (next !== screen) {
    const isFirst = !screen;
    screen = next;
    stage.replaceChildren(screen.element);
    if (!isFirst) scrollTo(0, 0);
    if (!isFirst) stage.parentElement.focus({ preventScroll: true });
  }
  screen.show(view, chosen);
}

async function poll() {
  const turn = ++polls;
  clearTimeout(timer);
  const before = currentView();
  const answer = await pollProject().catch((error) => error);
  if (turn !== polls) return;
  if (answer instanceof Error) {
    if (!(answer instanceof ApiError)) reportError(answer);
    failure = answer;
  } else {
    setZone(answer.timezone);
    [project, failure, answeredAt] = [answer, null, Date.now()];
  }
  if (!isLocked()) timer = setTimeout(() => document.hidden || poll(), POLL_INTERVAL);
  const view = currentView();
  if (!before || before.mayChange !== view?.mayChange) {
    await show(true);
    if (isLocked()) notice.querySelector("input").focus();
  } else {
    drawFrame(view);
    if (!failure && screen?.name === screenOf(view.state)) screen.refresh(view);
  }
}

onAddress(show);
onChange(poll);
document.addEventListener("visibilitychange", () => document.hidden || poll());
document.addEventListener("submit", (event) => event.preventDefault());
show(true);
poll();
