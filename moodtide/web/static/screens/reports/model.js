// The dialog that sets the language model, or turns it off.

import { call, change } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { checkbox, dialog, field, input } from "../../parts/forms.js";
import { w } from "./words.js";

export async function editModel() {
  const { url, model, has_key } = await call("reports/model");
  const onchange = ({ target }) => (target.form.querySelector("fieldset").disabled = target.checked);
  return dialog({
    title: w.modelTitle, action: t.save,
    body: [
      el("p.note", null, w.modelHelp),
      el("fieldset.stack", null,
        field(w.url, input("url", { type: "url", required: true, maxlength: 500, value: url, placeholder: "https://llm.example.org/v1" }), w.urlHelp),
        field(w.model, input("model", { required: true, maxlength: 200, value: model, spellcheck: "false" })),
        field(w.key, input("key", { type: "password", autocomplete: "new-password" }), has_key ? w.keyKept : w.keyHelp),
      ),
      url && checkbox("off", w.turnOff, { onchange }),
    ],
    submit: (form) =>
      form.elements.off?.checked ? change("reports/forget_model") : change("reports/save_model", Object.fromEntries(new FormData(form))),
  });
}
