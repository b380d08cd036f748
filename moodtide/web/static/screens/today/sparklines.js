// Small drawings of counts over time. The words beside each say all that it shows.

import { WIDTH, framedPicture } from "../../charts/picture.js";
import { el } from "../../core/dom.js";

const STEP = 4; // hours in a bar of the week
const SMOOTHINGS = 20;
const LINE = 52; // of the picture

const sum = (values) => values.reduce((total, one) => total + one, 0);

/** The `values` of the bars, the first of the `latest` day, and the `usual` height of one. */
export function inSteps(hours, usualDay) {
  const values = Array.from({ length: hours.length / STEP }, (_, at) => sum(hours.slice(at * STEP, (at + 1) * STEP)));
  return { values, latest: values.length - 24 / STEP, usual: usualDay == null ? null : (usualDay * STEP) / 24 };
}

export const weekBars = (hours, usualDay) => bars(inSteps(hours, usualDay));
export const hourBars = (values, series) => bars({ values, series });

function bars({ values, latest = 0, usual, series }) {
  const most = Math.max(1, usual ?? 0, ...values);
  const height = (value) => `${(100 * value) / most}%`;
  return el("span.spark", { "aria-hidden": "true", "data-series": series },
    values.map((value, at) => el("i", { "data-latest": at >= latest && value > 0, style: { height: height(value) } })),
    usual != null && el("u", { style: { bottom: height(usual) } }),
  );
}

/** The hours since collection began, smoothed into a wave. */
export function tide(hours) {
  const held = hours.slice(Math.min(hours.findIndex(Boolean), hours.length - 24));
  const smooth = (values) => values.map((value, at) => ((values[at - 1] ?? value) + 2 * value + (values[at + 1] ?? value)) / 4);
  const wave = Array.from({ length: SMOOTHINGS }).reduce(smooth, held.flatMap((value) => [value, value]));
  const most = Math.max(1, ...wave);
  const points = wave.map((value, at) => `${((100 * at) / (wave.length - 1)).toFixed(2)}% ${(100 - (100 * value) / most).toFixed(1)}%`);
  return el("div.tide", { "aria-hidden": "true", style: { clipPath: `polygon(0 100%, ${points}, 100% 100%)` } });
}

/** A line has a `label`, a `text`, a `series` and what `inSteps` gives. Each has a scale of its own. */
export function sparkPicture({ lines, ...frame }) {
  const draw = (pen) => lines.forEach(({ label, text, series, values, latest = 0, usual }, number) => {
    const room = (key) => 24 + Math.min(0.35 * WIDTH, Math.max(...lines.map((line) => pen.measure(line[key], { size: 15 }))));
    const [left, width, height] = [room("label"), WIDTH - room("label") - room("text"), LINE - 16];
    const [base, step, scale] = [LINE * (number + 1) - 8, width / values.length, height / Math.max(1, usual ?? 0, ...values)];
    pen.text(label, 0, base - height / 2, { size: 15, most: left - 20 });
    pen.box(left, base, width, 1, "edge");
    values.forEach((value, at) => pen.box(left + at * step, base - value * scale, step - 1.5, value * scale, at < latest ? "bars" : series));
    if (usual != null) pen.box(left, base - usual * scale, width, 1, "muted");
    pen.text(text, WIDTH, base - height / 2, { size: 15, align: "right", most: WIDTH - left - width - 20 });
  });
  return framedPicture({ ...frame, height: LINE * lines.length, draw });
}
