// The form of one watch, new or saved.

import { go, screenHref } from "../../core/address.js";
import { ApiError, change } from "../../core/api.js";
import { el, patch, startAfresh } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { said } from "../../core/text.js";
import { KINDS } from "../../core/view.js";
import { watchChoices } from "../../parts/controls.js";
import { acting, button, checkbox, failures, field, input, select } from "../../parts/forms.js";
import { Chips } from "./chips.js";
import { w } from "./words.js";

const LISTS = ["any", "all", "none"];
const LONGEST = 100; // code points, of a name or a phrase

export const BLANK = { any: [], all: [], none: [], sources: [], kind: null, within: null, whole_words: false, own_text: false };

export const phrasesOf = (watch) => LISTS.flatMap((key) => watch[key]);

/** Why it can be neither tried nor saved, if so. */
export function faultOf(watch) {
  if (phrasesOf(watch).some((phrase) => [...phrase].length > LONGEST)) return w.tooLong(LONGEST);
  return !phrasesOf(watch).length && !watch.kind && !watch.sources.length ? w.sayWhat : null;
}

export class WatchForm {
  element = el("form.watch-form", { "data-own": true, novalidate: true, onsubmit: acting(() => this.#save()) });
  #tally = "";
  #name;
  #typedName = "";
  #was;
  #limits;
  #view;
  #others;
  #onchange;
  #onleave;

  /** `name` is null for a new watch. `others` are the watches that there are. */
  constructor({ name, watch, others, onchange, onleave }) {
    [this.#name, this.#was, this.#limits] = [name, watch, { ...watch }];
    [this.#others, this.#onchange, this.#onleave] = [others, onchange, onleave];
    this.lists = Object.fromEntries(LISTS.map((key) => [key, new Chips(key, watch[key], () => this.#changed())]));
  }

  get watch() {
    return { ...this.#limits, ...Object.fromEntries(LISTS.map((key) => [key, this.lists[key].value])) };
  }

  /** The preview's count, which on a phone is far below. */
  set tally(text) {
    this.#tally = text;
    this.draw();
  }

  draw(view = this.#view) {
    this.#view = view;
    for (const chips of Object.values(this.lists)) chips.draw();
    const oninput = ({ target }) => (this.#typedName = target.value);
    const name = input("name", { value: this.#typedName, maxlength: LONGEST, placeholder: this.#suggestedName(), oninput });
    patch(this.element,
      LISTS.map((key) => this.lists[key].element),
      this.#limitFields(),
      !this.#name && view.mayChange && field(w.name, name, w.nameHelp),
      failures(),
      el("div.actions.saving", null,
        view.mayChange && [button(t.save, { look: "primary" }), button(t.cancel, { onclick: () => this.#leave() })],
        el("span.note", null, this.#tally),
      ),
    );
  }

  #limitFields() {
    const { kind, within, sources, whole_words, own_text } = this.#limits;
    const set = (key, value) => {
      this.#limits[key] = value;
      this.#changed();
    };
    const chosen = { onchange: ({ target }) => set(target.name, target.value || null) };
    const flag = (key, checked, label, help) =>
      el("div", { "data-key": key }, checkbox(key, label, { checked, onchange: ({ target }) => set(key, target.checked) }), el("p.form-text", null, help));
    const source = (value) => checkbox("source", said(value), {
      value, checked: sources.includes(value),
      onchange: ({ target }) => set("sources", target.checked ? [...sources, value] : sources.filter((one) => one !== value)),
    });
    // Leaving the watch itself out leaves out its facets too.
    const parents = watchChoices(this.#others.filter(({ name }) => name !== this.#name));
    const known = [...new Set([...this.#view.project.sources, ...this.#was.sources])];
    const isLimited = ({ kind, within, sources, whole_words, own_text }) => Boolean(kind || within || sources.length || whole_words || own_text);
    return el("details.limits", { open: !this.element.firstChild && isLimited(this.#was) },
      el("summary", null, w.limits),
      el("div.stack", null,
        el("div.pair", null,
          field(w.within, select("within", within ?? "", [["", t.everything], ...parents], chosen)),
          field(t.controls.kind, select("kind", kind ?? "", [["", w.kinds.all], ...KINDS.map((one) => [one, w.kinds[one]])], chosen)),
        ),
        flag("whole_words", whole_words, w.wholeWords, w.wholeWordsHelp),
        flag("own_text", own_text, w.ownText, w.ownTextHelp),
        known.length > 0 && el("fieldset", null, el("legend.form-label", null, w.sources), el("div.sources", null, known.map(source))),
      ),
    );
  }

  #suggestedName() {
    const { any, all, sources, kind } = this.watch;
    const stem = [...(any[0] ?? all[0] ?? sources[0] ?? w.kinds[kind] ?? w.untitled)].slice(0, LONGEST - 10).join("");
    const taken = ["all", ...this.#others.map(({ name }) => name)];
    let [name, number] = [stem, 1];
    while (taken.includes(name)) name = `${stem} ${++number}`;
    return faultOf(this.watch) ? "" : name;
  }

  #changed() {
    this.element.querySelector(".failures").replaceChildren();
    this.draw();
    this.#onchange();
  }

  async #save() {
    const { watch } = this;
    const name = this.#name ?? (this.#typedName.trim() || this.#suggestedName());
    const isTaken = !this.#name && (name === "all" || this.#others.some((one) => one.name === name));
    const fault = faultOf(watch) ?? (isTaken && w.nameTaken);
    if (fault) throw new ApiError(400, fault);
    const saved = await (this.#name ? change("watches/edit", { name, watch, was: this.#was }) : change("watches/add", { name, watch }));
    this.#leave({ saved: saved.name });
  }

  #leave(keys) {
    this.#onleave();
    if (!this.element.checkVisibility()) return; // she has gone on while it was saved
    go(screenHref("watches", keys));
    startAfresh();
  }
}
