// The form of a watch, and beside it what the watch would hold, a moment after each change.

import { ApiError, call, rows } from "../../core/api.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { Panel } from "../../core/panel.js";
import { iso } from "../../core/time.js";
import { hasDocuments, oneOf, viewOf } from "../../core/view.js";
import { gate, heading } from "../../parts/parts.js";
import { BLANK, WatchForm, faultOf, phrasesOf } from "./form.js";
import { phrasesIn } from "./phrases.js";
import { RANGES, examples, matches, total } from "./preview.js";
import { suggestions } from "./suggestions.js";
import { w } from "./words.js";

const PAUSE = 250; // after a key, in milliseconds
const MOST_PHRASES = 40; // of a watch that is not saved
const MOST_READ_WHOLE = 150_000; // documents. Of more, the last week is read unless she asks

export function editor() {
  let view, form, subject, timer;
  const sections = Object.fromEntries(["form", "matches", "suggestions", "examples"].map((name) => [name, el(`section.${name}`)]));
  const instead = el("section.instead");
  const results = el("div.stack", null, sections.matches, sections.suggestions, sections.examples);
  const element = el("div.editor", null, sections.form, instead, results);

  const preview = remembering((asked, signal) => call("watches/preview", asked, { signal }));
  const suggest = remembering((asked) => rows("suggest", asked));
  const tried = (range) => preview({
    watch: form.watch, every: range.every, picked: range.bucket ? iso(range.bucket) : null,
    span: range.preset === "all" ? null : [iso(range.start), iso(range.end)],
  }, range.watch.documents);
  const panels = [
    new Panel(sections.matches, {
      ...matches,
      load: tried,
      body(found, range) {
        if (form) form.tally = results.hidden ? "" : total(found);
        return matches.body(found, range);
      },
    }),
    new Panel(sections.examples, { ...examples, load: tried }),
    new Panel(sections.suggestions, {
      ...suggestions((row) => form.lists[row.to].add(row.word)),
      async load(range) {
        const { watch } = form;
        // The count comes first, and words that she has typed past cost nothing more.
        const found = await tried(range).catch(() => null);
        if (!found?.documents || !(watch.any.length || watch.all.length)) return [];
        // They should hold still while she reads them, so a few new posts change nothing.
        return suggest(unsaved(watch, range), range.watch.documents.toPrecision(2));
      },
    }),
  ];
  const formPanel = new Panel(sections.form, { head: () => heading(w.whatToMatch), subject: subjectOf, load: open, body: () => form?.element });

  async function open(asked) {
    const { state } = asked;
    if (subject !== subjectOf(asked)) {
      const { watches, written } = await call("watches/listing");
      if (subjectOf(asked) !== subjectOf(view) || form) return subject;
      if (state.edit && !Object.hasOwn(written, state.edit)) throw new ApiError(400, t.noSuchWatch + state.edit);
      const within = oneOf(state.within, watches.map(({ name }) => name));
      const { name = null, ...watch } = state.edit ? written[state.edit] : { ...BLANK, any: phrasesIn(state.words ?? ""), within };
      form = new WatchForm({ name, watch, others: watches, onchange: changed, onleave: close });
      subject = subjectOf(asked);
      sections.form.querySelector("form")?.remove();
      requestAnimationFrame(() => form?.lists.any.input.focus({ preventScroll: true }));
      form.draw(view);
      update("show");
    }
    return subject;
  }

  function close() {
    clearTimeout(timer);
    form = subject = timer = null;
  }

  function changed() {
    clearTimeout(timer);
    timer = setTimeout(() => update("show"), PAUSE);
  }

  function update(how) {
    if (how === "refresh" && timer) return; // she is typing
    clearTimeout(timer);
    timer = null;
    const why = form && whyNoPreview(form.watch, view.project);
    [instead.hidden, results.hidden] = [!why, !form || Boolean(why)];
    patch(instead, why && gate("search", ...why));
    if (why) form.tally = "";
    else if (form) for (const panel of panels) panel[how](rangeOf(view));
  }

  const follow = (how) => (next) => {
    view = next;
    if (subject !== subjectOf(view)) close();
    form?.draw(view);
    formPanel[how](view);
    update(how);
  };
  return { element, close, show: follow("show"), refresh: follow("refresh") };
}

const subjectOf = ({ state }) => JSON.stringify([state.edit, state.words, state.within]);

function whyNoPreview(watch, project) {
  if (!hasDocuments(project)) return [w.nothingToTry, w.nothingToTryHelp];
  if (phrasesOf(watch).length > MOST_PHRASES) return [w.noPreview, w.tooMany(MOST_PHRASES)];
  const fault = faultOf(watch);
  return fault && (fault === w.sayWhat ? [w.typeAWord, w.typeAWordHelp] : [w.noPreview, fault]);
}

/** The view of all that is stored, over the range that is tried. */
function rangeOf({ state, project }) {
  const { documents } = project.watches.find(({ name }) => name === "all");
  const last = oneOf(state.range, RANGES, documents > MOST_READ_WHOLE ? "7d" : "all");
  return viewOf({ last, bucket: state.bucket, source: [] }, project);
}

function unsaved({ any, all, none, sources, kind, within, whole_words }, { start, end, project }) {
  return {
    match: any, match_all: all, match_none: none, kind, watch: within, whole_words: whole_words || null,
    source: sources.filter((one) => project.sources.includes(one)), from: iso(start), to: iso(end),
  };
}

/** Asks only when the question or the `stock` has changed, or it has failed, and calls off the one before. */
function remembering(ask) {
  let last = {};
  return (asked, stock) => {
    const key = JSON.stringify([asked, stock]);
    if (key !== last.key) {
      last.controller?.abort();
      const mine = (last = { key, controller: new AbortController() });
      mine.reply = ask(asked, mine.controller.signal);
      mine.reply.catch((error) => error.mayPass && (mine.key = null));
    }
    return last.reply;
  };
}
