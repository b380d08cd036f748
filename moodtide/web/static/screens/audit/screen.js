// Check the model: a watch's samples, the labelling of one (`sample=NAME`), or its result (`show=result`).

import { screenHref } from "../../core/address.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { controls } from "../../parts/controls.js";
import { icon, nothingGate, screenHead } from "../../parts/parts.js";
import { readOnlyNote } from "../../parts/signing.js";
import { labelling } from "./labelling.js";
import { result } from "./result.js";
import { samples } from "./samples.js";
import { w } from "./words.js";

export default function mount(element) {
  const [top, parts] = [el("div.stack"), { samples: samples(), labelling: labelling(), result: result() }];
  element.append(top, ...Object.values(parts).map((part) => part.element));
  let shown;

  /** Says whether another part has come into view. */
  function choose(view) {
    const { sample, show } = view.state;
    const step = !sample ? "samples" : show === "result" || !view.mayChange ? "result" : "labelling";
    const nothing = !sample && nothingGate(view);
    const back = el("a.btn.btn-plain", { href: screenHref("audit", { watch: view.name }) }, icon("arrow-left"), w.allSamples);
    patch(top, screenHead(t.screens.audit, w.purposes[step], sample && back), readOnlyNote(view), !sample && controls(view, ["watch"]), nothing);
    const before = shown;
    shown = nothing ? null : parts[step];
    for (const part of Object.values(parts)) part.element.hidden = part !== shown;
    return shown !== before;
  }

  return {
    show(view) {
      choose(view);
      shown?.show(view);
    },
    refresh(view) {
      if (choose(view)) shown?.show(view);
      else shown?.refresh(view);
    },
  };
}
