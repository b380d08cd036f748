// A language model's analysis of a report or an event. Nothing is sent until the reader has seen it.

import { saveFile } from "../charts/downloads.js";
import { call } from "../core/api.js";
import { el, patch } from "../core/dom.js";
import { t } from "../core/language.js";
import { said } from "../core/text.js";
import { acting, button, dialog, failures } from "./forms.js";
import { fact, heading, outwardLink } from "./parts.js";
import { readOnlyNote } from "./signing.js";
import { w } from "./written-words.js";

const analyses = new Map(); // of events, for as long as the page is open

/** Gives the report with its analysis, or null if the reader declines. `onSent` is told when it goes. */
export async function askForAnalysis(id, onSent) {
  const { url, model, facts, posts, messages, seal } = await call("reports/prompt", { id });
  const agrees = await dialog({
    title: w.confirm, action: w.send, isWide: true,
    body: [
      el("dl.facts", null, fact(w.goesTo, said(url)), fact(w.model, said(model)), fact(w.holds, w.amount(facts, posts))),
      el("p.note", null, w.leftOut),
      messages.map(({ role, content }) =>
        el("details.sent", { open: role === "user" },
          el("summary", null, w.roles[role]),
          el("pre", { tabindex: 0, role: "group", "aria-label": w.roles[role] }, content),
        ),
      ),
    ],
  });
  if (!agrees) return null;
  onSent();
  return call("reports/write", { id, seal, language: t.language });
}

/** A card for an event's page. It shows nothing while no model is set. */
export function writtenAnalysis({ mayChange }, { event }) {
  const key = `${event} ${t.language}`;
  const element = el("written-analysis", { "data-own": true, "data-key": `${key} ${mayChange}`, hidden: true });
  return Object.assign(element, { about: { event, key, mayChange } });
}

class WrittenAnalysis extends HTMLElement {
  async connectedCallback() {
    const { is_on } = await call("reports/writer").catch(() => ({}));
    if (is_on == null) this.removeAttribute("data-key"); // so the next poll replaces it, and asks again
    this.hidden = !is_on;
    if (is_on) this.#draw();
  }

  #draw(isWriting = false) {
    const { key, mayChange } = this.about;
    const analysis = analyses.get(key);
    const save = async () => saveFile(await call("reports/download", { id: analysis.id, suffix: "docx" }));
    patch(this,
      el("section.stack", null,
        heading(w.title),
        analysis ? el("div.analysis", null, analysis.blocks.map(block)) : el("p.note", null, w.offer),
        readOnlyNote({ mayChange }),
        mayChange && el("form.stack", { onsubmit: acting(() => this.#write()) },
          el("div.actions", null,
            button(analysis ? w.again : w.write, { symbol: "stars" }),
            analysis && !analysis.failure && button(w.word, { symbol: "file-earmark-word", onclick: acting(save) }),
            el("span.note", { role: "status" }, isWriting && w.writing),
          ),
          failures(),
        ),
      ),
    );
  }

  async #write() {
    const { event, key } = this.about;
    const { id } = await call("reports/preview", { event, language: t.language });
    try {
      const analysis = await askForAnalysis(id, () => this.#draw(true));
      if (analysis) analyses.set(key, analysis);
    } finally {
      this.#draw();
    }
  }
}

/** As the report has it. A link is only ever that of a stored post. */
function block({ kind, line, look, notes }) {
  const runs = (all) => all.map(({ text, url }) => outwardLink(url, text) ?? said(text));
  if (kind === "Heading") return el("h3", null, runs(line));
  if (kind === "Paragraph") return el("p", { "data-look": look }, runs(line));
  return el("blockquote", null, el("p", null, runs(line)), notes.map((note) => el("p.note", null, runs(note))));
}

customElements.define("written-analysis", WrittenAnalysis);
