// A sample that is being labelled. Its posts are fetched ahead, and its answers are saved in order.

import { call } from "../../core/api.js";

const PAGE = 20; // as the server gives them

const unsaved = new Set();
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

/** Resolves when every answer that can be saved is. */
export const allSaved = () => Promise.all([...unsaved].map((sheet) => sheet.save()));

export class Sheet {
  failure = null; // of the last fetch or save
  #items = [];
  #asked = new Set();
  #waiting = new Map();
  #saving = Promise.resolve();
  #onchange;

  constructor({ sample, watch, answers }, onchange) {
    Object.assign(this, { sample, watch, answers, place: Math.max(0, answers.indexOf("")) });
    this.#onchange = onchange;
  }

  /** Undefined until it has come, and null for one that has been erased. */
  get item() {
    return this.#items[this.place];
  }

  get isSaved() {
    return !this.#waiting.size;
  }

  /** Posts that were left out would spoil the sample, so she cannot go past an open one. */
  canMove(step) {
    return step < 0 ? this.place > 0 : Boolean(this.answers[this.place]) && this.place + 1 < this.answers.length;
  }

  move(step) {
    if (this.canMove(step)) this.place += step;
    this.fetch();
    this.#onchange();
  }

  answer(label) {
    this.#waiting.set(this.place, (this.answers[this.place] = label));
    unsaved.add(this);
    this.save();
    this.move(1);
  }

  fetch() {
    for (const near of [this.place, this.place - 1, this.place + PAGE / 2]) {
      const first = near - (near % PAGE);
      if (near < 0 || near >= this.answers.length || this.#asked.has(first)) continue;
      this.#asked.add(first);
      this.#attempt(async () => (await call("audit/items", { sample: this.sample, first })).forEach((item, step) => (this.#items[first + step] = item)))
        .then((isDone) => isDone || this.#asked.delete(first));
    }
  }

  /** One request at a time, so that a label that she has changed is never overwritten by the first. */
  save() {
    return (this.#saving = this.#saving.then(() => this.isSaved || this.#attempt(async () => {
      const sent = [...this.#waiting];
      await call("audit/answer", { sample: this.sample, answers: Object.fromEntries(sent) }, { keepalive: true });
      for (const [place, label] of sent) if (this.#waiting.get(place) === label) this.#waiting.delete(place);
      if (this.isSaved) unsaved.delete(this);
    })));
  }

  async #attempt(work) {
    const failure = await work().catch((error) => error);
    if (failure || this.isSaved) this.failure = failure;
    this.#onchange();
    return !failure;
  }
}
