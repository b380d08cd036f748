// The daily brief as its readers would get it now.

import { ApiError, call, change } from "../../core/api.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { said } from "../../core/text.js";
import { dialog, toast } from "../../parts/forms.js";
import { problem } from "../../parts/parts.js";
import { w } from "./words.js";

/** `show(choices)` asks again only if they would give another brief. */
export function preview() {
  const element = el("div.brief-preview", { "data-own": true });
  let shown;

  async function show({ type, watches, language }) {
    const asked = JSON.stringify([type, watches, language, t.language]);
    if (asked === shown) return;
    shown = asked;
    patch(element, el("div.skeleton", { role: "status", "aria-label": t.loading }));
    const reply = await call("alerts/preview", { type, watches, language }).catch((error) => error);
    if (asked !== shown) return;
    if (reply instanceof Error) return patch(element, problem(reply));
    const lines = reply.text.split("\n").map((line) => el("p", null, said(line)));
    patch(element, el("div.bubble", { tabindex: 0, role: "group", "aria-label": w.preview }, lines));
  }

  return { element, show };
}

export async function offerBrief(choices) {
  const { element, show } = preview();
  show(choices);
  const isSent = await dialog({
    title: w.briefFor(said(choices.name)), action: w.sendNow, isWide: true,
    body: [el("p.note", null, choices.brief_at ? w.stillComes(choices.brief_at) : w.noTimeSet), element],
    async submit() {
      const { failure } = await change("alerts/send_brief", { name: choices.name });
      if (failure) throw new ApiError(400, failure);
    },
  });
  if (isSent) toast(w.briefSent);
}
