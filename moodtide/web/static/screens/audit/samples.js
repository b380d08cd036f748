// A watch's samples, and the form that draws another.

import { go, screenHref } from "../../core/address.js";
import { call } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { count, moment } from "../../core/format.js";
import { t } from "../../core/language.js";
import { Panel } from "../../core/panel.js";
import { acting, button, confirmRemoval, failures } from "../../parts/forms.js";
import { heading, progressBar } from "../../parts/parts.js";
import { correctionNote } from "./correction.js";
import { w } from "./words.js";

const MARGINS = { 100: 10, 400: 5, 1000: 3 }; // points, by the size of a sample
const USUAL_SIZE = "400";

export const SKIPPED = "skipped";
export const labelsIn = (answers) => answers.filter((one) => one && one !== SKIPPED).length;

export const progressOf = (answers) => progressBar(w.progress, answers.filter(Boolean).length / answers.length);

export function samples() {
  const element = el("div.part");
  const panel = new Panel(element, {
    head: () => null,
    isStill: true,
    load: ({ name }) => call("audit/standing", { watch: name }),
    body(standing, view) {
      const again = () => panel.show(view);
      return [
        correctionNote(standing, view.name, view, again),
        standing.labellings.length > 0 && el("section", { "data-key": "samples" },
          heading(w.yourSamples),
          el("ul.samples.ruled", null, standing.labellings.map((one) => line(one, view, again))),
        ),
        drawing(standing, view),
      ];
    },
  });
  return { element, show: (view) => panel.show(view), refresh: (view) => panel.refresh(view) };
}

function line({ sample, watch, answers, documents, changed_at }, { mayChange }, again) {
  const isDone = answers.every(Boolean);
  const link = (isMain, label, keys) => el(`a.btn.btn-${isMain ? "primary" : "plain"}`, { href: screenHref("audit", { watch, sample, ...keys }) }, label);
  async function discard() {
    if (await confirmRemoval(w.discardIt, w.discardHelp(labelsIn(answers)), () => call("audit/discard", { sample }))) again();
  }
  return el("li", { "data-key": sample },
    el("div", null,
      el("p.spread", null,
        el("span.strong", null, w.labelled(count(labelsIn(answers)), count(answers.length))),
        el("span.note", null, w.drawnFrom(count(documents)), " · ", moment(changed_at)),
      ),
      progressOf(answers),
    ),
    el("div.actions", null,
      mayChange && link(!isDone, isDone ? w.review : w.goOn),
      labelsIn(answers) > 0 && link(isDone, w.seeResult, { show: "result" }),
      mayChange && button(null, { look: "quiet", symbol: "trash3", title: t.remove, "aria-label": w.discard, onclick: discard }),
    ),
  );
}

function drawing({ labellings }, { name: watch, mayChange }) {
  const onsubmit = acting(async (form) => {
    const { sample } = await call("audit/draw", { watch, size: Number(form.elements.size.value) });
    if (form.checkVisibility()) go(screenHref("audit", { watch, sample }));
  });
  const size = ([value, points]) => el("label.size", { "data-key": value },
    el("input.form-check-input", { type: "radio", name: "size", value, checked: value === USUAL_SIZE }),
    el("span.strong", null, w.posts(count(Number(value)))),
    el("span.note", null, w.precision(points)),
  );
  return el("section.drawing", { "data-key": "drawing" },
    el("div.stack", null,
      heading(w.howItWorks),
      el("ol.steps", null, w.steps.map(([title, text]) => el("li", null, el("span.strong", null, title), el("span.note", null, text)))),
    ),
    mayChange && el("form.stack", { onsubmit },
      el("fieldset.stack", null, el("legend", null, heading(w.howMany)), Object.entries(MARGINS).map(size)),
      el("p.note", null, w.sizeHelp),
      failures(),
      el("div.actions", null, button(labellings.length ? w.drawAnother : w.draw, { look: labellings.length ? "plain" : "primary", symbol: "shuffle" })),
    ),
  );
}
