// How an upload is understood, with the controls that correct that.

import { call } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { count, moment } from "../../core/format.js";
import { t } from "../../core/language.js";
import { message, said } from "../../core/text.js";
import { platformName } from "../../parts/facets.js";
import { button, field, input, select } from "../../parts/forms.js";
import { empty, icon, notice, problem } from "../../parts/parts.js";
import { reasonList } from "./reasons.js";
import { w } from "./words.js";

const ENCODINGS = { "utf-8": "UTF-8", gb18030: "GB18030", big5: "Big5", "utf-16-le": "UTF-16 LE", "utf-16-be": "UTF-16 BE", cp1252: "Windows-1252" };

/** The reader's corrections to one upload, and the server's preview with them. */
export class Draft {
  choices = { columns: {} };
  preview = null;
  failure = null;
  isLoading = false;
  #isStale = true;

  constructor(id, source, onChange) {
    Object.assign(this, { id, source, onChange });
  }

  get form() {
    return { source: this.source.trim(), choices: this.choices };
  }

  get isReady() {
    const { problem, accepted, questions } = this.preview ?? {};
    return Boolean(this.preview && !this.isLoading && !this.failure && !problem && (accepted || !questions.length) && this.source.trim());
  }

  choose(changes) {
    Object.assign(this.choices, changes);
    this.#isStale = true;
    this.onChange();
  }

  /** What a column is read as. A correction shows before the server has answered it. */
  keysOf({ name, keys }) {
    const { columns } = this.choices;
    return [...Object.keys(columns).filter((key) => columns[key] === name), ...keys.filter((key) => !(key in columns))];
  }

  assign(column, key) {
    const freed = Object.fromEntries(this.keysOf(column).map((old) => [old, ""]));
    this.choose({ columns: { ...this.choices.columns, ...freed, ...(key && { [key]: column.name }) } });
  }

  /** One question at a time, since each arrow key in a menu is a correction. */
  async refresh() {
    if (!this.#isStale || this.isLoading) return;
    [this.#isStale, this.isLoading, this.failure] = [false, true, null];
    try {
      this.preview = await call("files/preview", { id: this.id, choices: this.choices });
    } catch (error) {
      this.failure = error;
    }
    this.isLoading = false;
    this.onChange();
  }
}

export function review(draft, platforms) {
  draft.refresh();
  const { preview, failure, isLoading } = draft;
  const failed = failure && problem(failure, button(w.again, { onclick: () => draft.choose({}) }));
  if (!preview) return failed || el("div.skeleton", { role: "status" }, w.looking);
  return [
    el("div.verdict", { role: "status" }, failed || verdict(preview)),
    options(draft, platforms),
    preview.columns.length > 0 && el("div.sides", null,
      el("div", null, el("h3", null, w.columns, preview.sheets.length > 1 && el("span.tag", null, said(preview.sheet))), columns(draft)),
      el("div.first-rows", { "data-stale": isLoading }, el("h3", null, w.firstRows), documents(preview)),
    ),
    preview.reasons.length > 0 && el("div.rejected", null, el("h3", null, w.wouldBeRejected(count(preview.rows))), reasonList(preview.reasons)),
  ];
}

export const caution = (text) => notice("warning", text);

function verdict({ problem: cause, unclear, questions, cautions, rows, accepted }) {
  const asked = questions.filter((key) => w.questions[key]).map((key) => caution(w.questions[key]));
  if (cause && asked.length) return asked;
  if (unclear.length) return caution(w.whichColumn(unclear.map((key) => w.keys[key])));
  if (cause) return problem({ status: 400, message: cause });
  const summary = !rows ? caution(w.noRows)
    : accepted < rows ? caution(w.someRead(count(accepted), count(rows)))
    : notice("good", w.allRead(count(rows)));
  return [asked.length ? asked : summary, cautions.map((text) => caution(message(text)))];
}

function options(draft, platforms) {
  const { format, encoding, sheets, dialect, questions } = draft.preview;
  const menu = (key, entries, unset) => {
    const current = String(draft.choices[key] ?? "");
    const onchange = ({ target: { value } }) => draft.choose({
      [key]: key === "html" || key === "comments" ? JSON.parse(value || null) : value || null,
      ...(["sheet", "encoding"].includes(key) && { columns: {} }), // the headings change
    });
    return field(w.options[key], select(key, current, [["", unset], ...entries], { onchange, "data-value": current, "data-asked": questions.includes(key) }));
  };
  const detected = (key, entries, found) => menu(key, Object.entries(entries), draft.choices[key] == null && found ? w.detected(entries[found] ?? found) : w.automatic);
  const oninput = ({ target }) => ((draft.source = target.value), draft.onChange());
  return el("div.stack", null,
    el("div.options", null,
      field(w.options.source, input("source", { value: draft.source, maxlength: 100, required: true, oninput })),
      detected("platform", Object.fromEntries(platforms.map((name) => [name, platformName(name)])), dialect.platform),
      (sheets.length > 1 || questions.includes("sheet")) && menu("sheet", sheets.map((name) => [name, name]), w.everySheet),
      (encoding || !format || format === "xls") && detected("encoding", ENCODINGS, encoding.toLowerCase()),
      detected("date_order", w.dateOrders, dialect.date_order),
      detected("decimal_mark", w.decimalMarks),
    ),
    el("details", null,
      el("summary", null, w.moreOptions),
      el("div.options", null, detected("html", w.markup, String(dialect.html)), detected("comments", w.rowKinds, String(dialect.comments))),
    ),
  );
}

function columns(draft) {
  const meanings = [["", w.notUsed], ...Object.entries(w.keys)];
  return el("ul.columns.ruled", null,
    draft.preview.columns.map((column) => {
      const [key = ""] = draft.keysOf(column);
      const onchange = ({ target }) => draft.assign(column, target.value);
      return el("li", { "data-key": column.name, "data-used": Boolean(key) },
        el("div.lines", null,
          el("span.name", null, said(column.name)),
          el("span.note", null, column.examples.length ? said(column.examples.join(" · ")) : w.emptyCell),
        ),
        icon("arrow-right"),
        select("meaning", key, meanings, { onchange, "aria-label": w.meaningOf(column.name), "data-value": key }),
      );
    }),
  );
}

function documents({ documents: rows }) {
  return rows.length ? el("div.posts", { tabindex: 0, role: "group", "aria-label": w.firstRows }, rows.map(post)) : empty(w.noDocuments);
}

function post(row) {
  const counts = ["likes", "comments", "reposts"].filter((key) => row[key] != null).map((key) => t.counts[key](count(row[key])));
  const tags = [row.platform && platformName(row.platform), row.region].filter(Boolean);
  return el("article.post", null,
    el("p.note.spread", null,
      el("span", null, el("time", null, row.posted_at ? moment(1000 * row.posted_at) : t.undated), tags.map((tag) => el("span.tag", null, said(tag)))),
      el("span", null, counts.join(" · ")),
    ),
    row.title && el("p.text.title", null, said(row.title)),
    el("p.text", null, said(row.text)),
    row.quoted && el("blockquote", null, el("p.text", null, said(row.quoted))),
  );
}
