// Where alerts and daily briefs go, and what has gone there. `add=TYPE` or `edit=NAME` opens the editor.

import { screenHref } from "../../core/address.js";
import { call } from "../../core/api.js";
import { el, patch, startAfresh } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { Latest } from "../../core/latest.js";
import { said } from "../../core/text.js";
import { empty, gate, heading, icon, notice, problem, screenHead, skeleton } from "../../parts/parts.js";
import { readOnlyNote } from "../../parts/signing.js";
import { activity } from "./activity.js";
import { editor } from "./editor.js";
import { routeCard, typeTiles } from "./routes.js";
import { TYPES } from "./types.js";
import { w } from "./words.js";

export default function mount(element) {
  let view, answer, failure;
  let open = null; // the editor, which holds what is typed
  const latest = new Latest();
  const outcomes = new Map(); // of each route's last test

  function load() {
    latest.ask(() => call(view.mayChange ? "alerts/overview" : "alerts/names"), (reply, error) => {
      [answer, failure] = [reply ?? answer, error];
      draw();
    });
  }

  function draw() {
    const { add, edit } = view.state;
    const isEditing = Boolean(view.mayChange && (edit || TYPES[add]));
    if (!add && !edit) open = null; // it outlasts being signed out
    const title = !isEditing ? t.screens.alerts : edit ? w.editTitle(said(edit)) : w.addTitle(w.types[add]);
    const back = el("a.btn.btn-plain", { href: screenHref("alerts") }, icon("arrow-left"), w.allRoutes);
    patch(element,
      screenHead(title, !isEditing && w.purpose, isEditing && back),
      readOnlyNote(view),
      failure && problem(failure),
      !answer ? !failure && skeleton()
        : answer.names ? names(answer.names)
        : isEditing ? editing(add, edit)
        : board(),
    );
  }

  function editing(type, name) {
    const key = JSON.stringify([type, name]);
    if (open?.key !== key) {
      const route = answer.routes.find(({ choices }) => choices.name === name);
      if (name && !route) return gate("bell-slash", [w.noSuchRoute, said(name)]);
      outcomes.delete(name);
      open = { key, ...editor(key, route ?? newRoute(type, answer.routes), view.project.timezone) };
    }
    return open.draw(answer);
  }

  function board() {
    if (!answer.routes.length) return gate("bell", w.firstTitle, w.firstHelp, typeTiles());
    const report = (name, outcome) => (outcomes.set(name, outcome), draw());
    return [
      !answer.is_sending && notice("warning", w.notSending(), { role: "status" }),
      el("div.columns", { "data-key": "board" },
        el("div.stack", null, answer.routes.map((route) => routeCard(route, answer, outcomes.get(route.choices.name), report))),
        el("div.stack", null, el("section.adding", null, heading(w.addRoute), typeTiles()), activity(answer)),
      ),
    ];
  }

  return {
    show(next) {
      const hasMoved = view && ["add", "edit"].some((key) => next.state[key] !== view.state[key]);
      if (next.mayChange !== view?.mayChange) answer = null;
      view = next;
      draw();
      if (hasMoved) startAfresh();
      load();
    },
    refresh(next) {
      view = next;
      if (!latest.isWaiting) load();
    },
  };
}

function names(all) {
  return el("section.stack", null,
    heading(w.routes),
    all.length ? el("ul.names.ruled", null, all.map((name) => el("li", null, said(name)))) : empty(w.noRoutes),
  );
}

function newRoute(type, routes) {
  const taken = new Set(routes.map(({ choices }) => choices.name));
  let name = w.types[type];
  for (let number = 2; taken.has(name); number++) name = `${w.types[type]} ${number}`;
  return { isNew: true, secrets: {}, choices: { name, type, language: t.language, security: "tls", to: [], watches: [] } };
}
