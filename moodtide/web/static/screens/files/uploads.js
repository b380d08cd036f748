// A card for each file: on its way, waiting to be checked, being imported, or imported.

import { saveFile } from "../../charts/downloads.js";
import { screenHref } from "../../core/address.js";
import { call } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { count } from "../../core/format.js";
import { t } from "../../core/language.js";
import { message, said } from "../../core/text.js";
import { acting, button, refusal } from "../../parts/forms.js";
import { emblem, heading, icon, problem } from "../../parts/parts.js";
import { IMPORT_PHASES, bar, phases, stepBar } from "./progress.js";
import { reasonList } from "./reasons.js";
import { caution, review } from "./review.js";
import { MEGABYTE } from "./sending.js";
import { w } from "./words.js";

const CARDS = { new: waiting, queued, importing, done, stopped };

function card({ key, name, size, symbol, level, status, actions, body }) {
  return el("section.upload", { "data-key": key, "data-level": level },
    el("header", null,
      emblem(symbol),
      el("div.lines", null, heading(said(name)), el("p.note", null, sizeOf(size), " · ", el("span", { role: "status" }, status))),
      el("div.actions", null, actions),
    ),
    body,
  );
}

const sizeOf = (bytes) => (bytes < MEGABYTE ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / MEGABYTE).toFixed(1)} MB`);

export function sendingCard(one, sender) {
  const { key, file, share, limit, error } = one;
  const cause = limit ? el("p.problem", null, w.tooLarge(count(limit))) : error && (error.status ? refusal(error) : el("p.problem", null, w.brokeOff));
  return card({
    key: `sending ${key}`, name: file.name, size: file.size,
    symbol: cause ? "x-lg" : "cloud-arrow-up", level: cause && "bad", status: cause ? w.notAdded : w.keepOpen,
    actions: button(cause ? t.close : t.cancel, { onclick: () => sender.remove(one) }),
    body: cause ? el("div", { role: "alert" }, cause) : bar(w.uploading, share),
  });
}

/** `screen.draft` is there for the one upload that is open to be checked. */
export function uploadCard({ upload, steps }, screen) {
  const { id, name, size, state } = upload;
  const act = (verb, form) => acting(async () => (await screen.change(verb, { id, ...form?.() }), screen.focus(id)));
  const remove = (label) => button(label, { onclick: act("remove"), "data-key": "remove" });
  return card({ key: id, name, size, status: w.states[state], ...CARDS[state]({ upload, steps, screen, act, remove }) });
}

function waiting({ upload, screen: { draft, platforms, open }, act, remove }) {
  const next = draft
    ? button(w.import, { look: "primary", symbol: "box-arrow-in-down", disabled: !draft.isReady, onclick: act("start", () => draft.form), "data-key": "start" })
    : button(w.check, { onclick: () => open(upload.id) });
  return {
    symbol: "file-earmark-spreadsheet",
    actions: [remove(w.discard), next],
    body: [upload.problem && problem({ status: 400, message: upload.problem }, w.tryAgain), draft && review(draft, platforms)],
  };
}

function queued({ remove }) {
  return { symbol: "hourglass-split", actions: remove(t.cancel) };
}

function importing({ steps, act }) {
  return {
    symbol: "box-arrow-in-down",
    // It takes the place of Import, so the second half of a double click must not reach it.
    actions: button(w.stop, { onclick: (event) => event.detail < 2 && act("stop")(event), "data-key": "stop" }),
    body: [stepBar(steps), phases(IMPORT_PHASES, steps)],
  };
}

function stopped({ remove }) {
  return { symbol: "pause-circle", level: "warning", actions: remove(t.close), body: caution(w.stoppedHelp) };
}

function done({ upload: { id, outcome, problem: cause }, remove }) {
  const { read, stored, repeated, reasons, warnings } = outcome;
  const rejected = reasons.reduce((sum, { rows }) => sum + rows, 0);
  const isUsable = stored + repeated > 0;
  const download = acting(async () => saveFile(await call("files/rejected", { id })));
  return {
    symbol: isUsable && !cause ? "check-lg" : "exclamation-lg",
    level: !isUsable ? "bad" : cause ? "warning" : "good",
    status: !isUsable ? w.nothingImported : cause ? w.partlyImported : w.states.done,
    actions: remove(t.close),
    body: [
      el("dl.tally.key-figures", null,
        Object.entries({ read, stored, repeated, rejected }).map(([name, rows]) =>
          el("div.key-figure", { "data-key": name, "data-some": rows > 0 }, el("dt", null, w.tally[name][0]), el("dd.figures", null, count(rows)), el("dd.note", null, w.tally[name][1])),
        ),
      ),
      cause && problem({ status: 400, message: cause }),
      warnings.map((warning) => caution(message(warning))),
      isUsable && el("div.actions", null,
        el("a.btn.btn-primary", { href: screenHref("today") }, icon("sun"), w.seeToday),
        el("a.btn.btn-plain", { href: screenHref("watches", { new: 1 }) }, icon("eye"), w.makeWatch),
      ),
      rejected > 0 && el("div.rejected", null,
        el("div.spread", null,
          el("div", null, el("h3", null, w.whyRejected), el("p.note", null, w.mendHelp)),
          outcome.has_list && button(w.downloadRejected, { symbol: "download", onclick: download }),
        ),
        reasonList(reasons),
      ),
    ],
  };
}
