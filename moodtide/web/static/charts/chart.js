// A chart: Plotly's drawing, and over it the gaps, turning points and titles as plain HTML.

import { Cursor } from "./cursor.js";
import { el, patch } from "../core/dom.js";
import { t } from "../core/language.js";
import { MARGIN, TITLE_HEIGHT, across, draw, erase, figureOf, stacked } from "./plot.js";
import { stretchRows } from "./stretches.js";
import { bucketEnd } from "../core/time.js";

/**
 * `spec` has a `label`, a range from `start` to `end`, the grain `every`, `buckets`, `lanes` and
 * `gaps`. `describe(bucket)` gives a bucket's figures and `hrefOf(bucket)` its address. It may
 * have `markers`, `stretches` to name above the lanes, a `picked` time, and `zoomHref(from, to)`.
 */
export function chart(spec) {
  return Object.assign(document.createElement("mood-chart"), { spec });
}

class Chart extends HTMLElement {
  #spec;
  #drawn = "";
  #plot = el("div.plot", { "aria-hidden": "true" });
  #above = el("div.stretches");
  #frame = el("div.frame");
  #under = el("div.layer");
  #over = el("div.layer");
  #cursor = new Cursor();
  #redraw = () => this.#draw();
  #resizing = new ResizeObserver(this.#redraw);

  get spec() {
    return this.#spec;
  }

  set spec(spec) {
    this.#spec = spec;
    if (this.isConnected) this.#update();
  }

  connectedCallback() {
    this.#above.style.margin = `0 ${MARGIN.right}px 0 ${MARGIN.left}px`;
    this.style.setProperty("--inset", `0 ${MARGIN.right}px ${MARGIN.bottom}px ${MARGIN.left}px`);
    if (!this.firstChild) {
      this.#frame.append(this.#under, this.#plot, this.#cursor.element, this.#over);
      this.append(this.#above, this.#frame);
    }
    this.#resizing.observe(this);
    addEventListener("theme", this.#redraw);
    this.#update();
  }

  disconnectedCallback() {
    this.#resizing.disconnect();
    removeEventListener("theme", this.#redraw);
    this.#drawn = "";
    erase(this.#plot);
  }

  #update() {
    const spec = this.#spec;
    const { lanes, height } = stacked(spec.lanes);
    const { picked, markers = [] } = spec;
    this.#frame.style.height = `${height + MARGIN.bottom}px`;
    patch(this.#above, stretchRows(spec));
    patch(this.#under,
      shaded(spec.gaps).map(([from, to]) => from < spec.end && el("div.gap", { style: across(spec, from, to) })),
      picked && el("div.picked", { style: across(spec, picked, bucketEnd(picked, spec.every)) }),
    );
    patch(this.#over,
      lanes.map((lane) => el("span.lane", { style: { top: `${lane.top - TITLE_HEIGHT}px` } }, lane.title)),
      markers.map((one) => marker(one, lanes, spec)),
    );
    this.#cursor.follow(spec);
    this.#draw();
  }

  async #draw() {
    if (!this.clientWidth) return;
    const figure = figureOf(this.#spec, this.clientWidth, getComputedStyle(this));
    const digest = JSON.stringify(figure);
    if (digest === this.#drawn) return;
    this.#drawn = digest;
    try {
      await draw(this.#plot, figure);
      this.#plot.removeAttribute("data-problem");
    } catch (error) {
      this.#drawn = "";
      this.#plot.dataset.problem = t.noChart;
      reportError(error);
    }
  }
}

customElements.define("mood-chart", Chart);

/** The stretches that any gap covers. */
function shaded(gaps) {
  const stretches = [];
  for (const gap of gaps) {
    const [from, to] = [Date.parse(gap.starts_at), gap.ends_at ? Date.parse(gap.ends_at) : Infinity];
    const last = stretches.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else stretches.push([from, to]);
  }
  return stretches;
}

function marker({ time, series, kind, value, confirmed, href, label, current }, lanes, spec) {
  const lane = lanes.find((one) => one.series.includes(series));
  if (!lane) return null;
  const [low, high] = lane.range;
  const start = Date.parse(time);
  const { left } = across(spec, (start + bucketEnd(start, spec.every)) / 2);
  // The list of turning points has the same links, so the keyboard need not pass through these.
  return el("a.marker", {
    href, title: label, tabindex: -1, "aria-label": label, "aria-current": current && "true",
    "data-key": `${time} ${series}`, "data-series": series, "data-kind": kind, "data-provisional": !confirmed,
    style: { left, top: `${lane.top + (lane.height * (high - value)) / (high - low)}px` },
  });
}
