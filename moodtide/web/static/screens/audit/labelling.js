// One post at a time, with a key for each emotion. Nothing here tells how the model read it.

import { go, href } from "../../core/address.js";
import { call } from "../../core/api.js";
import { el, patch } from "../../core/dom.js";
import { count } from "../../core/format.js";
import { t } from "../../core/language.js";
import { Panel } from "../../core/panel.js";
import { said } from "../../core/text.js";
import { EMOTIONS } from "../../core/view.js";
import { watchName } from "../../parts/controls.js";
import { heading, problem, seriesLabel, skeleton } from "../../parts/parts.js";
import { SKIPPED, labelsIn, progressOf } from "./samples.js";
import { Sheet, allSaved } from "./sheet.js";
import { w } from "./words.js";

const KEYS = { ...Object.fromEntries(EMOTIONS.map((emotion, place) => [place + 1, emotion])), 0: SKIPPED };
const STEPS = { ArrowLeft: -1, Backspace: -1, ArrowRight: 1 };

export function labelling() {
  const element = el("div.part.labelling");
  const desk = el("section.desk", { tabindex: -1 });
  let sheet = null;

  const panel = new Panel(element, {
    head: () => null,
    subject: ({ state }) => state.sample,
    async load({ state: { sample } }) {
      await allSaved();
      return call("audit/sample", { sample, language: t.language });
    },
    body(opened) {
      // A sheet whose answers could not be saved yet knows more than the server.
      if (sheet?.sample !== opened.labelling.sample || sheet.isSaved) sheet = new Sheet(opened.labelling, draw);
      sheet.move(0);
      requestAnimationFrame(() => desk.focus({ preventScroll: true }));
      return [desk, guide(opened.guide)];
    },
  });

  function answer(label) {
    if (sheet.item === undefined || (!sheet.item && label !== SKIPPED)) return;
    const wasOpen = !sheet.answers[sheet.place];
    sheet.answer(label);
    if (wasOpen && sheet.answers.every(Boolean)) go(href({ show: "result" }));
  }

  function draw() {
    const { answers, place, item, failure } = sheet;
    const choice = (tag, key, label, content) => el(tag, {
      type: "button", "data-series": label, "data-key": label, "aria-keyshortcuts": key,
      "aria-pressed": String(answers[place] === label), onclick: () => answer(label),
    }, el("kbd", { "aria-hidden": "true" }, key), content);
    const step = (by, key, label) => el("button.btn.btn-plain", {
      type: "button", "data-key": by, "aria-disabled": String(!sheet.canMove(by)), onclick: () => sheet.move(by),
    }, el("kbd", { "aria-hidden": "true" }, key), label);
    patch(desk,
      el("div.spread", null,
        el("div.titles", null, heading(w.postOf(count(place + 1), count(answers.length))), el("span.note", null, said(watchName(sheet.watch)))),
        labelsIn(answers) > 0 && el("a", { href: href({ show: "result" }) }, w.resultSoFar),
      ),
      progressOf(answers),
      el("div.reading", { "aria-live": "polite" }, post(item, place)),
      failure && problem(failure, !sheet.isSaved && w.notSaved),
      el("div.answering", null,
        el("div.emotions", { role: "group", "aria-label": w.question },
          EMOTIONS.map((emotion, number) => choice("button.emotion", number + 1, emotion, [el("span.strong", null, t.series[emotion]), el("span.note", null, w.hints[emotion])])),
        ),
        el("div.actions", null,
          step(-1, "←", w.back),
          choice("button.btn.btn-plain", 0, SKIPPED, w.skip),
          answers[place] && step(1, "→", w.next),
          el("span.note.kept", null, labelsIn(answers) > 0 && (sheet.isSaved ? w.kept(count(labelsIn(answers))) : w.keeping)),
        ),
      ),
    );
  }

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!desk.checkVisibility() || event.ctrlKey || event.metaKey || event.altKey || target.closest("input, select, .modal, .offcanvas-lg.show")) return;
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] ?? key;
    if (digit in KEYS && !event.repeat) answer(KEYS[digit]);
    else if (key in STEPS) sheet.move(STEPS[key]);
    else return;
    event.preventDefault();
  });

  function refresh(view) {
    if (!desk.isConnected) return panel.refresh(view);
    sheet.fetch();
    sheet.save();
  }

  return { element, show: (view) => panel.show(view), refresh };
}

function post(item, place) {
  if (item === undefined) return skeleton();
  if (!item) return el("p.empty", null, w.erased);
  return el("article", { "data-key": place, tabindex: 0 },
    item.title && el("p.text.title", null, said(item.title)),
    el("p.text", null, said(item.text)),
    item.quoted && el("blockquote", null, el("p.note", null, w.quoted), el("p.text", null, said(item.quoted))),
  );
}

function guide({ labels, cases }) {
  const entries = (pairs) => el("dl", null, pairs.map(([term, text]) => [el("dt", null, term), el("dd.note", null, text)]));
  return el("section.guide.stack", null,
    heading(w.question),
    el("p", null, w.questionHelp),
    entries(Object.values(labels).map((text, place) => [seriesLabel(EMOTIONS[place]), text])),
    el("details", null, el("summary", null, w.hardCases), entries(Object.entries(cases))),
  );
}
