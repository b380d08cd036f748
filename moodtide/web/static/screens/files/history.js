// The imports whose rows the project holds, the command's too. Each can be undone.

import { el } from "../../core/dom.js";
import { count, moment } from "../../core/format.js";
import { said } from "../../core/text.js";
import { button, dialog } from "../../parts/forms.js";
import { heading, icon, problem } from "../../parts/parts.js";
import { bar, stepBar } from "./progress.js";
import { w } from "./words.js";

/** `screen` is false for a reader. */
export function history({ files, older }, undoings, screen) {
  return el("section.history", { "data-key": "history" },
    el("div.head", null, heading(w.history)),
    el("ul", null, files.map((file) => line(file, undoings[file.id], screen))),
    older > 0 && el("p.note", null, w.older(count(older))),
  );
}

function line(file, { undoing, steps } = {}, screen) {
  const isBusy = undoing && undoing.state !== "failed";
  return el("li", { "data-key": file.id },
    icon("file-earmark-spreadsheet"),
    el("div.lines", null, el("span.strong", null, said(file.name)), el("span.note", null, facts(file))),
    screen && !isBusy && button(w.undo, { symbol: "arrow-counterclockwise", "aria-label": `${w.undo} ${file.name}`, onclick: () => confirm(file, screen) }),
    undoing?.state === "queued" && bar(w.waitsItsTurn),
    undoing?.state === "undoing" && stepBar(steps, w.undoing),
    undoing?.state === "failed" && problem({ status: 400, message: undoing.problem }),
  );
}

function facts({ rows, source, imported_at, times }) {
  return [w.rows(count(rows)), " · ", w.underSource(said(source)), " · ", moment(imported_at), times > 1 && [" · ", w.times(times)]];
}

async function confirm(file, screen) {
  const isDone = await dialog({
    title: w.undoTitle, action: w.undoImport, look: "danger",
    body: [el("p", null, el("span.strong", null, said(file.name)), el("br"), el("span.note", null, facts(file))), w.undoHelp.map((text) => el("p", null, text))],
    submit: () => screen.change("undo", { id: file.id }),
  });
  if (isDone) screen.focus("history");
}
