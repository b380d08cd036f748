// While a file is being imported or undone, every figure is of a part of it. Each screen must say so.

import { screenHref } from "../core/address.js";
import { call } from "../core/api.js";
import { el } from "../core/dom.js";
import { t } from "../core/language.js";
import { notice } from "./parts.js";

let work = null; // "importing" or "undoing"
let askedAt; // the results' stamp

/** The one of those that a reply of "files/work" has under way. */
export function fileWork({ uploads, undoings }) {
  if (uploads.some(({ upload }) => ["queued", "importing"].includes(upload.state))) return "importing";
  return Object.values(undoings).some(({ undoing }) => undoing.state !== "failed") ? "undoing" : null;
}

/** Work shows first as a change of the results, so a quiet project is asked only once. */
export async function followFileWork({ mayChange, results_stamp }) {
  if (!mayChange) [work, askedAt] = [null, null];
  if (!mayChange || (!work && results_stamp === askedAt)) return;
  askedAt = results_stamp;
  work = await call("files/work").then(fileWork, () => null);
}

export function fileWorkNotice() {
  const actions = el("a.btn.btn-plain", { href: screenHref("files") }, t.seeProgress);
  return work && notice("warning", t.fileWork[work], { symbol: "hourglass-split", actions });
}
