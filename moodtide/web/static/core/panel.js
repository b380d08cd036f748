// One section of the page, with its loading and error states. Only its latest question is answered.

import { el, patch } from "./dom.js";
import { t } from "./language.js";
import { Latest } from "./latest.js";
import { problem, skeleton } from "../parts/parts.js";

/**
 * A part says what a panel shows:
 * - `head(view)` is drawn at once;
 * - `load(view)` fetches the data, and `body(data, view)` draws it. Its second argument
 *   draws some data early, in place of a skeleton, and `body` then leaves a skeleton for the rest;
 * - `subject(view)`, if any, names what it is about. Another subject's data is never left showing;
 * - `isBeingRead()`, if any, holds a live update back behind a button;
 * - with `isStill`, a poll asks again only after a failure.
 */
export class Panel {
  #latest = new Latest();
  #shown = {};
  #held = null;

  constructor(element, part) {
    this.part = part;
    this.head = el("div.head");
    this.offer = el("button.offer.btn.btn-plain", { hidden: true });
    this.body = el("div.body");
    this.offer.addEventListener("click", () => {
      this.head.querySelector("h2").focus({ preventScroll: true });
      this.#draw(this.#held);
    });
    element.append(this.head, this.offer, this.body);
  }

  /** After a change of address. */
  show(view) {
    const subject = JSON.stringify([view.filters, this.part.subject?.(view)]);
    if (subject !== this.#shown.subject) {
      patch(this.body, skeleton());
    }
    this.#shown = { subject };
    this.offer.hidden = true;
    this.body.setAttribute("aria-busy", "true");
    return this.#load(view);
  }

  /** After a poll. */
  async refresh(view) {
    const isSettled = this.part.isStill && !this.#shown.error?.mayPass;
    if (!this.#latest.isWaiting && !isSettled) await this.#load(view);
  }

  #load(view) {
    patch(this.head, this.part.head(view));
    const early = (some) => this.body.querySelector(".skeleton") && patch(this.body, this.part.body(some, view));
    return this.#latest.ask(
      (isLatest) => this.part.load(view, (some) => isLatest() && early(some)),
      (data, error) => this.#take(view, error ? this.#shown.data : data, error),
    );
  }

  #take(view, data, error) {
    const answer = { view, data, error, digest: JSON.stringify([data, error?.message]) };
    const changed = answer.digest !== this.#shown.digest;
    if (changed && this.#shown.data && !this.#shown.error && !error && this.part.isBeingRead?.()) {
      this.#held = answer;
      patch(this.offer, t.showNewer);
      this.offer.hidden = false;
    } else if (changed || view.start !== this.#shown.view.start || view.end !== this.#shown.view.end) {
      this.#draw(answer);
    }
  }

  #draw(answer) {
    const { view, data, error } = Object.assign(this.#shown, answer);
    this.offer.hidden = true;
    this.body.removeAttribute("aria-busy");
    patch(this.body, error && problem(error), data && this.part.body(data, view));
  }
}
