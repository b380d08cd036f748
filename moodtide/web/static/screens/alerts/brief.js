// The daily brief as its readers would get it now.

import { ApiError, call, change } from "../../core/api.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { Latest } from "../../core/latest.js";
import { message, said } from "../../core/text.js";
import { dialog, toast } from "../../parts/forms.js";
import { empty, problem, skeleton } from "../../parts/parts.js";
import { w } from "./words.js";

/** `show(choices)` asks again only if they would give another brief, or if it has failed. */
export function preview() {
  const element = el("div.brief-preview", { "data-own": true });
  const latest = new Latest();
  let shown, failure;

  function show({ type, watches, language }) {
    const asked = JSON.stringify([type, watches, language, t.language]);
    if (asked !== shown) patch(element, skeleton());
    else if (latest.isWaiting || !failure?.mayPass) return;
    shown = asked;
    latest.ask(() => call("alerts/preview", { type, watches, language }), draw);
  }

  function draw(reply, error) {
    failure = error;
    // That nothing is stored yet is no fault of the route.
    if (error) return patch(element, error.mayPass ? problem(error) : empty(message(error.message)));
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
