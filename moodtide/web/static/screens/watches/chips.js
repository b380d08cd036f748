// A field that holds a list of phrases.

import { el, patch } from "../../core/dom.js";
import { said } from "../../core/text.js";
import { icon } from "../../parts/parts.js";
import { isParted, joined, phrasesIn } from "./phrases.js";
import { w } from "./words.js";

export class Chips {
  element = el("div.field");
  #box = el("div.phrases.form-control", { onclick: () => this.input.focus() });
  input = el("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false", enterkeyhint: "enter" });
  #phrases;
  #typed = ""; // without what an input method has yet to convert
  #onchange;

  constructor(name, phrases, onchange) {
    [this.#phrases, this.#onchange] = [phrases, onchange];
    this.element.dataset.key = this.#box.dataset.list = this.input.name = name;
    this.input.id = `phrases-${name}`;
    const on = (type, listener) => this.input.addEventListener(type, listener);
    on("input", (event) => event.isComposing || this.#read());
    on("compositionend", () => this.#read());
    on("keydown", (event) => this.#press(event));
    on("paste", (event) => this.#paste(event));
  }

  /** What is still being typed counts too. */
  get value() {
    return joined(this.#phrases, phrasesIn(this.#typed));
  }

  add(...phrases) {
    this.#phrases = joined(this.value, phrases);
    this.input.value = this.#typed = "";
    this.#onchange();
  }

  /** The input never leaves its place, which would end what is being composed in it. */
  draw() {
    const { id, name } = this.input;
    this.input.placeholder = this.#phrases.length ? "" : w.placeholders[name];
    const chip = (phrase) => el("span.word", { "data-key": phrase }, said(phrase),
      el("button", { type: "button", "aria-label": w.dropWord(phrase), onclick: () => this.#drop(phrase) }, icon("x")),
    );
    patch(this.#box, this.#phrases.map(chip), this.input);
    patch(this.element, el("label.form-label", { for: id }, w.lists[name]), this.#box, name === "any" && el("p.form-text", null, w.typingHelp));
  }

  #drop(phrase) {
    this.#phrases = this.#phrases.filter((one) => one !== phrase);
    this.input.focus();
    this.#onchange();
  }

  #read() {
    this.#typed = this.input.value;
    if (isParted(this.#typed)) this.add();
    else this.#onchange();
  }

  /** Safari ends a composition before the key that ended it, which it then gives the code 229. */
  #press(event) {
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Enter") event.preventDefault();
    if (["Enter", "Tab"].includes(event.key) && this.#typed) this.add();
    if (event.key === "Backspace" && !event.repeat && !this.input.value) this.#drop(this.#phrases.at(-1));
  }

  /** An input would join the lines of a column that was copied from a spreadsheet. */
  #paste(event) {
    const { value, selectionStart, selectionEnd } = this.input;
    const text = value.slice(0, selectionStart) + event.clipboardData.getData("text") + value.slice(selectionEnd);
    if (!isParted(text) && phrasesIn(text).length < 2) return;
    event.preventDefault();
    this.#typed = text;
    this.add();
  }
}
