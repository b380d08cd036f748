// Reads and picks a chart's buckets with a mouse, a finger or the arrow keys.

import { go } from "../core/address.js";
import { el, patch } from "../core/dom.js";
import { bucketSpan } from "../core/format.js";
import { t } from "../core/language.js";
import { across } from "./plot.js";
import { message, said } from "../core/text.js";
import { bucketEnd, bucketStart } from "../core/time.js";

const SNAP = 8; // pixels from a bucket, which may be thinner than one
const LEAST_DRAG = 10;
const GAPS_SHOWN = 3;
const STEPS = {
  ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1,
  PageDown: -12, PageUp: 12, Home: -Infinity, End: Infinity,
};

export class Cursor {
  element = el("div.layer.cursor", { role: "slider", tabindex: 0, "aria-valuemin": 0 });
  #spec;
  #time = null; // the start of the bucket that it is on
  #drag = null; // from and to, in pixels

  constructor() {
    const on = (name, listener) => this.element.addEventListener(name, listener);
    on("pointerdown", (event) => {
      const drags = event.pointerType === "mouse" && event.button === 0 && this.#spec.zoomHref;
      this.#drag = drags ? [event.clientX, event.clientX] : null;
      if (drags) this.element.setPointerCapture(event.pointerId);
    });
    on("pointermove", (event) => {
      if (this.#drag && event.buttons) this.#drag[1] = event.clientX;
      this.#moveTo(this.#bucketTimeAt(event.clientX));
    });
    on("click", (event) => this.#click(event));
    on("keydown", (event) => this.#press(event));
  }

  follow(spec) {
    this.#spec = spec;
    const stays = this.#time >= spec.start && this.#time < spec.end;
    this.#moveTo(bucketStart(stays ? this.#time : (spec.picked ?? spec.buckets.at(-1)?.start ?? spec.start), spec.every));
  }

  #timeAt(x) {
    const { left, width } = this.element.getBoundingClientRect();
    const { start, end } = this.#spec;
    return Math.round(start + (end - 1 - start) * Math.max(0, Math.min(1, (x - left) / width)));
  }

  #bucketTimeAt(x) {
    const [from, time, to] = [x - SNAP, x, x + SNAP].map((one) => this.#timeAt(one));
    const [nearest] = this.#spec.buckets
      .filter(({ start, end }) => end > from && start <= to)
      .sort((a, b) => Math.abs(a.middle - time) - Math.abs(b.middle - time));
    return nearest?.start ?? bucketStart(time, this.#spec.every);
  }

  /** The whole buckets that are being dragged over. */
  #dragged() {
    if (!this.#drag || Math.abs(this.#drag[1] - this.#drag[0]) < LEAST_DRAG) return null;
    const [from, to] = this.#drag.map((x) => this.#timeAt(x)).sort((a, b) => a - b);
    return [bucketStart(from, this.#spec.every), bucketEnd(to, this.#spec.every)];
  }

  #click(event) {
    const dragged = this.#dragged();
    this.#drag = null;
    this.#moveTo(this.#bucketTimeAt(event.clientX));
    if (dragged) go(this.#spec.zoomHref(...dragged));
    else this.#open();
  }

  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { buckets } = this.#spec;
    if (event.key in STEPS && buckets.length) {
      const place = buckets.findLastIndex(({ start }) => start <= this.#time) + STEPS[event.key];
      this.#moveTo(buckets[Math.max(0, Math.min(buckets.length - 1, place))].start);
    } else if (event.key === "Enter" || event.key === " ") {
      this.#open();
    } else {
      return;
    }
    event.preventDefault();
  }

  #open() {
    const bucket = this.#spec.buckets.find(({ start }) => start === this.#time);
    if (bucket && this.#spec.hrefOf) go(this.#spec.hrefOf(bucket));
  }

  #moveTo(time) {
    this.#time = time;
    const spec = this.#spec;
    const end = bucketEnd(time, spec.every);
    const place = spec.buckets.findLastIndex(({ start }) => start <= time);
    const figures = spec.buckets[place]?.start === time ? spec.describe(spec.buckets[place]) : [];
    const gaps = spec.gaps.filter((gap) => Date.parse(gap.starts_at) < end && !(Date.parse(gap.ends_at) <= time));
    const title = bucketSpan(time, spec.every);
    const told = [title, ...figures.map(([name, value]) => `${name} ${value}`), ...(gaps.length ? [t.key.gap] : [])];
    this.element.ariaLabel = spec.label;
    this.element.ariaValueMax = Math.max(0, spec.buckets.length - 1);
    this.element.ariaValueNow = Math.max(0, place);
    this.element.ariaValueText = told.join(", ");
    const side = time - spec.start > (spec.end - spec.start) / 2 ? "left" : "right";
    patch(this.element,
      el("div.beam", { style: across(spec, ...(this.#dragged() ?? [time, end])) },
        el("div.tip", { "data-side": side },
          el("strong", null, title),
          figures.map(([name, value, series]) =>
            el("p.spread", null, el(series ? "span.series" : "span", { "data-series": series }, name), el("span", null, value)),
          ),
          !figures.length && el("p", null, t.noDocuments),
          gaps.slice(0, GAPS_SHOWN).map((gap) => el("p.missed", null, t.gapIn, said(gap.source), " · ", message(gap.reason))),
        ),
      ),
    );
  }
}
