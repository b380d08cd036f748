// What waits to be sent, and what was sent lately.

import { el } from "../../core/dom.js";
import { moment } from "../../core/format.js";
import { message, said } from "../../core/text.js";
import { empty, heading } from "../../parts/parts.js";
import { reasonOf } from "./outcome.js";
import { w } from "./words.js";

export function activity({ waiting, sent }) {
  const unsent = (one) => (one.attempts ? ["bad", w.attempts(one.attempts)] : ["warning", w.queued]);
  return el("section.activity", null,
    heading(w.lately),
    waiting.length + sent.length === 0 ? empty(w.nothingSent) : el("ol.ruled", null,
      waiting.map((one) => delivery(one, ...unsent(one))),
      sent.map((one) => delivery(one, ...(one.failure ? ["warning", w.partly] : ["good", w.sent]))),
    ),
  );
}

function delivery({ route, title, at, failure }, level, state) {
  return el("li", null,
    el("p", null, said(title.replace(/^Moodtide\s*[|｜]\s*/, ""))),
    el("p.note", null, el("span.state", { "data-level": level }, state), " · ", said(route), " · ", moment(at)),
    failure && el("p.note.reason", null, message(reasonOf(failure))),
  );
}
