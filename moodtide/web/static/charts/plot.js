// Draws lanes with Plotly. It reads markup in labels, so it is given only numbers and dates.

import { lull } from "../core/api.js";
import { bucketEnd } from "../core/time.js";
import { timeTicks } from "./ticks.js";

export const MARGIN = { left: 46, right: 8, bottom: 24 };
export const TITLE_HEIGHT = 32;

const TICK_WIDTH = 72;
const IDLE = 500;

let loading;

/** The script is large, so the rest of the page does not wait for it. */
function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL("../plotly.min.js", import.meta.url);
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      loading = null;
      script.remove();
      reject(new Error("The chart library did not load."));
    };
    document.head.append(script);
  });
  return loading;
}

/** So that her first chart need not wait for it. If this fails, that chart tries again. */
export async function loadWhenIdle() {
  await new Promise((then) => setTimeout(then, IDLE));
  await lull();
  await loadPlotly().catch(() => null);
}

/** The lanes, each with its `top` in pixels, and the `height` of all without the time axis. */
export function stacked(lanes) {
  let height = 0;
  const placed = lanes.map((lane) => {
    height += TITLE_HEIGHT + lane.height;
    return { ...lane, top: height - lane.height };
  });
  return { lanes: placed, height };
}

/** How far across the chart a time is, from 0 to 1. */
export function partOf({ start, end }, time) {
  return Math.max(0, Math.min(1, (time - start) / (end - start)));
}

/** Where a stretch of time lies across the chart, as CSS. */
export function across(spec, from, to) {
  return { left: `${100 * partOf(spec, from)}%`, width: `${100 * (partOf(spec, to) - partOf(spec, from))}%` };
}

/** Where a turning point is: its `part` of the width, and its `top` in pixels. Null if it has no lane. */
export function spotOf({ time, series, value }, lanes, spec) {
  const lane = lanes.find((one) => one.series.includes(series));
  if (!lane) return null;
  const [low, high] = lane.range;
  const start = Date.parse(time);
  return { part: partOf(spec, (start + bucketEnd(start, spec.every)) / 2), top: lane.top + (lane.height * (high - value)) / (high - low) };
}

/** The stretches that any gap covers. */
export function shaded({ gaps, end }) {
  const stretches = [];
  for (const gap of gaps) {
    const [from, to] = [Date.parse(gap.starts_at), gap.ends_at ? Date.parse(gap.ends_at) : Infinity];
    const last = stretches.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else stretches.push([from, to]);
  }
  return stretches.filter(([from]) => from < end);
}

export function figureOf({ start, end, ...spec }, width, style) {
  const colourOf = (name) => style.getPropertyValue(`--${name}`).trim();
  const { lanes, height } = stacked(spec.lanes);
  const ticks = timeTicks(start, end, Math.max(2, (width - MARGIN.left) / TICK_WIDTH));
  const axis = { type: "linear", gridcolor: colourOf("grid"), zerolinecolor: colourOf("edge") };
  const layout = {
    width,
    height: height + MARGIN.bottom,
    margin: { l: MARGIN.left, r: MARGIN.right, t: 0, b: MARGIN.bottom, pad: 4, autoexpand: false },
    font: { family: style.fontFamily, size: 11, color: colourOf("muted") },
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    showlegend: false,
    xaxis: {
      ...axis, range: [start, end], anchor: "free", position: 0, showgrid: false, zeroline: false, tickangle: 0,
      ticks: "outside", ticklen: 3, tickcolor: colourOf("edge"),
      tickvals: ticks.map(([time]) => time), ticktext: ticks.map(([, label]) => label),
    },
  };
  const data = lanes.flatMap((lane, place) => {
    const suffix = place ? place + 1 : "";
    layout[`yaxis${suffix}`] = {
      ...axis, range: lane.range, tickvals: lane.ticks, ticktext: lane.ticks.map(lane.format),
      domain: [1 - (lane.top + lane.height) / height, 1 - lane.top / height],
    };
    return lane.traces(colourOf).map((trace) => ({ ...trace, yaxis: `y${suffix}` }));
  });
  return { data, layout, config: { staticPlot: true } };
}

export async function draw(element, figure) {
  await (await loadPlotly()).react(element, figure);
}

export async function imageOf(figure, scale) {
  const { width, height } = figure.layout;
  const image = new Image();
  image.src = await (await loadPlotly()).toImage(figure, { format: "png", width, height, scale });
  await image.decode();
  return image;
}

export function erase(element) {
  window.Plotly?.purge(element);
}
