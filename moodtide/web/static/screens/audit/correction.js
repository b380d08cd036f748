// Says that a watch is corrected, and takes that back.

import { change } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { count, day } from "../../core/format.js";
import { t } from "../../core/language.js";
import { acting, button, toast } from "../../parts/forms.js";
import { notice } from "../../parts/parts.js";
import { w } from "./words.js";

/** A difference of shares, in whole points with a sign. */
export function points(share) {
  const whole = Math.round(Math.abs(share) * 100);
  return whole ? `${share < 0 ? "−" : "+"}${whole}` : "0";
}

export function correctionNote({ correction, has_lapsed }, watch, { mayChange }, again) {
  if (!correction && !has_lapsed) return null;
  const undo = acting(async () => {
    await change("audit/undo", { watch });
    toast(w.undone);
    again();
  });
  const moves = Object.entries(correction?.moves ?? {}).filter(([, move]) => points(move) !== "0");
  const told = [
    el("p.strong", null, correction ? w.corrected(count(correction.labels), day(Date.parse(correction.at))) : w.lapsed),
    moves.length > 0 && el("p.note", null, w.moves(moves.map(([emotion, move]) => `${t.series[emotion]}\u00a0${points(move)}`))),
    correction?.watch_has_changed && el("p.note", null, w.watchChanged),
  ];
  const actions = mayChange && button(w.undo, { symbol: "arrow-counterclockwise", onclick: undo });
  return notice("info", told, { symbol: "sliders", role: "status", "data-key": "corrected", actions });
}
