// A chart: Plotly's drawing, and over it the gaps, turning points and titles as plain HTML.

import { chartPicture, legendOf } from "./chart-picture.js";
import { Cursor } from "./cursor.js";
import { downloadMenu } from "./downloads.js";
import { el, patch } from "../core/dom.js";
import { t } from "../core/language.js";
import { MARGIN, TITLE_HEIGHT, across, draw, erase, figureOf, shaded, spotOf, stacked } from "./plot.js";
import { stretchRows } from "./stretches.js";
import { said } from "../core/text.js";
import { bucketEnd } from "../core/time.js";

const RETRY_INTERVAL = 3000; // while the library does not load

/**
 * `spec` has a `label` for screen readers, a range from `start` to `end`, the grain `every`, `buckets`
 * and `lanes`. `describe(bucket)` gives a bucket's figures, each as `[name, text, series]`. It may have
 * `hrefOf(bucket)`, `gaps`, `markers`, `stretches` to name above the lanes, a `picked` time,
 * `zoomHref(from, to)`, and `key: false` where the screen explains the lines itself.
 *
 * Its downloads have the `title` and the `note`, both plain text, and the buckets or else `rows()`.
 */
export function chart(spec) {
  const rows = () => spec.buckets.map(({ start, middle, end, ...row }) => row);
  const usual = { title: spec.lanes[0].title, gaps: [], key: true, rows };
  return Object.assign(document.createElement("mood-chart"), { spec: { ...usual, ...spec } });
}

class Chart extends HTMLElement {
  #spec;
  #drawn = "";
  #plot = el("div.plot", { "aria-hidden": "true" });
  #above = el("div.stretches");
  #frame = el("div.frame");
  #under = el("div.layer");
  #over = el("div.layer");
  #menu = el("div.chart-menu");
  #key = el("p.note.key");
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
      this.#frame.append(this.#under, this.#plot, this.#cursor.element, this.#over, this.#menu);
      this.append(this.#above, this.#frame, this.#key);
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
      shaded(spec).map(([from, to]) => el("div.gap", { style: across(spec, from, to) })),
      picked && el("div.picked", { style: across(spec, picked, bucketEnd(picked, spec.every)) }),
    );
    patch(this.#over,
      lanes.map((lane) => el("span.lane", { style: { top: `${lane.top - TITLE_HEIGHT}px` } }, lane.title)),
      markers.map((one) => marker(one, lanes, spec)),
    );
    patch(this.#menu, downloadMenu({ name: spec.title, picture: () => chartPicture(spec), rows: spec.rows }));
    patch(this.#key, spec.key && legendOf(spec).map(({ label, series, shape }) => el(`span.key-${shape}`, { "data-series": series }, said(label))));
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
      if (!window.Plotly) setTimeout(this.#redraw, RETRY_INTERVAL);
    }
  }
}

customElements.define("mood-chart", Chart);

function marker(turn, lanes, spec) {
  const { time, series, kind, confirmed, href, label, current } = turn;
  const spot = spotOf(turn, lanes, spec);
  if (!spot) return null;
  // The list of turning points has the same links, so the keyboard need not pass through these.
  return el("a.marker", {
    href, title: label, tabindex: -1, "aria-label": label, "aria-current": current && "true",
    "data-key": `${time} ${series}`, "data-series": series, "data-kind": kind, "data-provisional": !confirmed,
    style: { left: `${100 * spot.part}%`, top: `${spot.top}px` },
  });
}
