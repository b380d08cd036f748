// A remark in a tinted box. `level` is "good", "warning" or "bad".

import { el } from "../../core/dom.js";
import { icon } from "../../parts/parts.js";

export function advice(level, ...content) {
  return el("div.advice", { "data-level": level }, icon(level === "good" ? "info-circle" : "exclamation-triangle"), el("div", null, content));
}
