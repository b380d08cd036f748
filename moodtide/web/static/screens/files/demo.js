// The demo, which runs beside this server in a project of its own.

import { el } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { acting, button } from "../../parts/forms.js";
import { emblem, heading, icon, problem } from "../../parts/parts.js";
import { DEMO_PHASES, phases, stepBar } from "./progress.js";
import { w } from "./words.js";

const IS_LOCAL = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);

export function demoCard({ state, steps, link, problem: cause }, screen) {
  const act = (name) => acting(async () => (await screen.change(name), screen.focus("demo")));
  const stop = () => button(w.stopDemo, { onclick: act("stop_demo"), "data-key": "stop" });
  return el("section.demo", { "data-key": "demo" },
    emblem("play-circle"),
    el("div.lines", null, heading(w.demo[state]), el("p.note", null, IS_LOCAL ? w.demoHelp : w.demoIsLocal)),
    cause && problem({ status: 400, message: cause }),
    state === "starting" && [stepBar(steps), phases(DEMO_PHASES, steps)],
    el("div.actions", null,
      state === "ready" && el("a.btn.btn-primary", { href: inLanguage(link), target: "_blank", rel: "noopener" }, w.openDemo, icon("box-arrow-up-right")),
      state === "off" ? button(w.startDemo, { onclick: act("start_demo"), disabled: !IS_LOCAL }) : stop(),
    ),
  );
}

function inLanguage(link) {
  const address = new URL(link);
  address.searchParams.set("lang", t.language);
  return address.href;
}
