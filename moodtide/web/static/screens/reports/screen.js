// A report on a watch or an event: its preview, its downloads, and a written analysis if asked for.

import { saveFile } from "../../charts/downloads.js";
import { go, href, screenHref } from "../../core/address.js";
import { call } from "../../core/api.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { message, said } from "../../core/text.js";
import { hasDocuments } from "../../core/view.js";
import { controls } from "../../parts/controls.js";
import { acting, button, failures, field, select } from "../../parts/forms.js";
import { heading, nothingGate, notice, problem, screenHead } from "../../parts/parts.js";
import { readOnlyNote } from "../../parts/signing.js";
import { askForAnalysis } from "../../parts/written.js";
import { w as written } from "../../parts/written-words.js";
import { editModel } from "./model.js";
import { paper, scrollToPart } from "./paper.js";
import { LANGUAGES, completedView, questionOf } from "./question.js";
import { w } from "./words.js";

export default function mount(element) {
  let view;
  let hasModel = null; // until the server has said
  // One gathering. `plain` is its report, and `analysed` the same with an analysis.
  let draft = {};

  const report = () => draft.analysed ?? draft.plain;
  const nothing = () => !view.state.event && nothingGate(view);
  const isOutdated = () => draft.stamp !== view.project.results_stamp;

  /** `lastError` stays in view meanwhile, so that asking again on each poll does not flicker. */
  function gather(lastError) {
    const question = questionOf(view);
    const own = (draft = { key: JSON.stringify(question), stamp: view.project.results_stamp, lastError });
    own.ready = callInTurn(own, question).then(
      (plain) => Object.assign(own, { plain }),
      (error) => Object.assign(own, { error }),
    );
    own.ready.then(draw);
    draw();
  }

  /** The head comes first, since the rest would keep the server from it. */
  async function callInTurn(own, question) {
    own.head = await call("reports/head", question);
    draw();
    return call("reports/preview", question);
  }

  async function askForModel() {
    hasModel = (await call("reports/writer").catch(() => null))?.is_on ?? hasModel;
    draw();
  }

  /** Waits for the preview. One that the server no longer keeps is gathered again. */
  async function withDraft(work, mayRetry = true) {
    const own = await draft.ready;
    if (own.error) throw own.error;
    try {
      return await work(own);
    } catch (error) {
      if (error.status !== 410 || own !== draft || own.analysed || !mayRetry) throw error;
      gather();
      return withDraft(work, false);
    }
  }

  const download = (suffix) =>
    withDraft(async ({ analysed, plain }) => saveFile(await call("reports/download", { id: (analysed ?? plain).id, suffix })));

  const analyse = () =>
    withDraft(async (own) => {
      const onSent = () => {
        own.isWriting = true;
        draw();
      };
      try {
        own.analysed = (await askForAnalysis(own.plain.id, onSent)) ?? own.analysed;
      } finally {
        own.isWriting = false;
        draw();
      }
    });

  function leaveOut() {
    draft.analysed = null;
    draw();
  }

  function draw() {
    const gate = nothing();
    const saver = (label, suffix, look) =>
      button(label, { look, symbol: suffix === "docx" ? "file-earmark-word" : "filetype-html", disabled: Boolean(draft.error), onclick: acting(() => download(suffix)) });
    patch(element,
      screenHead(t.screens.reports, w.purpose, !gate && [saver(w.html, "html", "plain"), saver(w.word, "docx", "primary")]),
      hasDocuments(view.project) && choices(),
      gate || el("div.desk", null, el("aside.stack", null, analysis(), contents()), el("div.sheet.stack", null, notices(), preview())),
    );
  }

  function choices() {
    const { event } = view.state;
    return el("div.choices", null,
      event
        ? el("div.about", null,
            el("span.form-label", null, w.oneEvent),
            el("p.titles", null,
              report() && el("b", null, said(report().subject)),
              el("a", { href: screenHref("event", { event }) }, w.toEvent),
              el("a", { href: href({ event: null }) }, w.wholeWatch),
            ),
          )
        : controls(view, ["watch", "last"]),
      el("form.language", { onchange: ({ target }) => go(href({ in: target.value })) },
        field(w.language, select("in", questionOf(view).language, Object.entries(LANGUAGES))),
      ),
    );
  }

  function notices() {
    const { plain } = draft;
    const allTime = el("a.btn.btn-plain", { href: href({ last: "all", from: null, to: null }) }, w.allTime);
    return plain && [
      isOutdated() && notice("info", w.outdated, { "data-key": "outdated", actions: button(w.update, { symbol: "arrow-clockwise", onclick: () => gather() }) }),
      !plain.documents && notice("warning", w.nothing, { "data-key": "nothing", actions: allTime }),
      plain.warnings.length > 0 && notice("warning", plain.warnings.map((one) => el("p", null, message(one))), { "data-key": "warnings" }),
    ];
  }

  function preview() {
    if (report()) return paper(report());
    const error = draft.error ?? draft.lastError;
    if (error) return el("section.stack", null, problem(error), el("div.actions", null, button(w.retry, { onclick: () => gather() })));
    return [
      draft.head?.html && paper({ id: `head ${draft.key}`, html: draft.head.html }),
      el("section.waiting", { role: "status", "data-key": "waiting" }, el("p.note", null, w.gathering), [1, 2, 3, 4].map(() => el("div.skeleton"))),
    ];
  }

  function analysis() {
    if (hasModel === null) return null;
    const { analysed, isWriting, error, plain } = draft;
    const setUp = (label) => button(label, { "data-key": "model", onclick: acting(() => editModel().then(askForModel)) });
    const state = isWriting ? written.writing : !hasModel ? w.isOff : analysed ? analysed.failure ?? w.added : written.offer;
    return el("section.stack.writer", { "data-key": "writer" },
      heading(written.title),
      el("p", { class: analysed?.failure && !isWriting ? "problem" : "note", role: "status" }, state),
      readOnlyNote(view),
      view.mayChange && el("form", { onsubmit: acting(analyse) },
        el("div.actions", null,
          hasModel && button(analysed ? written.again : written.write, { symbol: "stars", disabled: Boolean(error) || plain?.documents === 0 }),
          setUp(hasModel ? w.settings : w.setUp),
          analysed && button(w.leaveOut, { "data-key": "leave", onclick: leaveOut }),
        ),
        failures(),
      ),
    );
  }

  function contents() {
    const jump = (name) => () => scrollToPart(element.querySelector("iframe"), name);
    return report() && el("section.stack.contents", { "data-key": "contents" },
      heading(w.contents),
      el("ol", null, report().contents.map(([name, title]) => el("li", null, el("button", { type: "button", onclick: jump(name) }, title)))),
      el("p.note", null, w.beforeSending),
    );
  }

  function show({ project }) {
    view = completedView(project);
    const isNew = draft.key !== JSON.stringify(questionOf(view)) || draft.error || (isOutdated() && !draft.analysed && !draft.isWriting);
    if (nothing()) draft = {};
    else if (isNew) gather();
    draw();
    element.querySelector(".language")?.reset();
    askForModel();
  }

  function refresh(next) {
    view = next;
    if (!nothing() && !draft.key) return show(next);
    if (!nothing() && draft.error?.mayPass) gather(draft.error);
    if (hasModel === null) askForModel();
    draw();
  }

  return { show, refresh };
}
