// The lanes of a chart, as Plotly traces. A bucket with no documents is never drawn through.
//
// A lane has a `title`, a `height`, a `range`, `ticks` and their `format`, the `series` whose
// turns it shows, `traces(colourOf)`, and a `legend` as in picture.js.

import { count, percent, signed } from "../core/format.js";
import { t } from "../core/language.js";
import { bucketEnd } from "../core/time.js";
import { EMOTIONS } from "../core/view.js";
import { bandOf } from "../parts/parts.js";

export const BAND = 1.96; // standard errors to each side: 95%
const LINE_COLOURS = 8;
const FEW = 5; // an average of fewer scored documents is drawn faint

/** Rows with the `start`, `middle` and `end` of their buckets. */
export function timed(rows, every) {
  return rows.map((row) => {
    const start = Date.parse(row.time);
    const end = bucketEnd(start, every);
    return { ...row, start, end, middle: (start + end) / 2 };
  });
}

/** A bucket's figures, for a chart to `describe` it. */
export function figuresOf(row) {
  const margin = row.polarity_smooth_error == null ? "" : ` ± ${(BAND * row.polarity_smooth_error).toFixed(2)}`;
  return [
    [t.documents, count(row.documents)],
    row.polarity != null && [t.series.polarity, signed(row.polarity)],
    row.polarity != null && [t.movingAverage, signed(row.polarity_smooth) + margin],
    ...EMOTIONS.map((one) => row[one] != null && [t.series[one], percent(row[one]) + bandOf(row, one), one]),
  ].filter(Boolean);
}

export function polarityLane(buckets, height) {
  const scored = buckets.filter((row) => row.polarity != null);
  if (!scored.length) return null;
  const reach = Math.max(...scored.map((row) => Math.abs(row.polarity)));
  const top = [0.25, 0.5].find((one) => reach <= one) ?? 1;
  return {
    title: t.lanes.polarity, height, series: ["polarity"], format: signed,
    range: [-1.08 * top, 1.08 * top],
    ticks: [-top, 0, top],
    legend: [
      "polarity_smooth" in scored[0] && { label: t.key.average, series: "polarity", shape: "band" },
      { label: t.key.raw, series: "polarity", shape: "speck" },
    ],
    traces: (colourOf) => detailed(scored, "polarity", colourOf("polarity"), -1),
  };
}

/** With `single`, that emotion has its band and raw values, and the others fade. */
export function emotionLane(buckets, height, single) {
  const scored = buckets.filter((row) => row.joy != null);
  if (!scored.length) return null;
  const keys = single ? [single, `${single}_smooth`] : EMOTIONS.map((one) => `${one}_smooth`);
  const reach = Math.max(...scored.flatMap((row) => keys.map((key) => row[key])));
  const top = [0.1, 0.2, 0.4, 0.6, 0.8].find((one) => reach <= one) ?? 1;
  return {
    title: t.lanes.emotions, height, series: EMOTIONS, format: percent,
    range: [0, 1.06 * top],
    ticks: [0, top / 2, top],
    legend: EMOTIONS.map((one) => ({ label: t.series[one], series: one, shape: one === single ? "band" : "line" })),
    traces: (colourOf) => [
      ...EMOTIONS.filter((one) => one !== single).reverse()
        .flatMap((one) => average(scored, one, colourOf(one), single ? 0.18 : 1)),
      ...(single ? detailed(scored, single, colourOf(single), 0) : []),
    ],
  };
}

export function volumeLane(buckets, height) {
  const most = Math.max(1, ...buckets.map((row) => row.documents));
  const unit = 10 ** Math.floor(Math.log10(most));
  return {
    title: t.lanes.volume, height, series: ["volume"], format: count,
    range: [0, 1.05 * most],
    ticks: [0, most - (most % unit)],
    traces: (colourOf) => [{
      type: "bar",
      name: "volume",
      x: buckets.map((row) => row.middle),
      y: buckets.map((row) => row.documents),
      width: buckets.map((row) => 0.84 * (row.end - row.start)),
      marker: { color: colourOf("bars"), line: { width: 0 } },
    }],
  };
}

/** The name of a colour for each of several lines, which is none of the emotions'. */
export const lineSeries = (place) => `line-${(place % LINE_COLOURS) + 1}`;

/**
 * Several named lines on one scale. Each of `lines` is `{ label, buckets }`, and may have a `series`
 * for its colour. `valueOf(bucket)` may be null, and so may `bandOf(bucket)`, which is `[low, high]`.
 */
export function linesLane({ title, height, lines, valueOf, bandOf = () => null, format }) {
  const drawn = lines.map(({ label, buckets, series }, place) => ({
    label, series: series ?? lineSeries(place), rows: buckets.filter((row) => valueOf(row) != null),
  }));
  const values = drawn.flatMap(({ rows }) => rows.map(valueOf));
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), 0));
  const top = roundedUp(Math.max(most, -least) || 1);
  const [bottom, middle] = least < 0 ? [-top, 0] : [0, top / 2];
  return {
    title, height, series: [], format,
    range: [1.06 * bottom, 1.06 * top],
    // Half of one document is no tick.
    ticks: format(middle) === format(top) ? [bottom, top] : [bottom, middle, top],
    legend: drawn.map(({ label, series }) => ({ label, series, shape: "line" })),
    traces: (colourOf) => [
      ...drawn.map(({ series, rows }) => ribbon(rows.filter(bandOf), bandOf, colourOf(series), 0.12)),
      ...drawn.map(({ series, rows }) => ({
        name: series, mode: "lines", line: { color: colourOf(series), width: 2 },
        ...columns(runsOf(rows).flatMap((run) => [...along(run, valueOf), [null, null]])),
      })),
    ],
  };
}

function roundedUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  const steps = unit < 10 ? [1, 2, 4, 6, 8, 10] : [1, 1.2, 1.6, 2, 3, 4, 6, 8, 10]; // the half is a whole number
  return unit * steps.find((one) => one * unit >= value);
}

/** A word's history has no moving average, and is dots alone. */
function detailed(rows, name, colour, floor) {
  const smoothed = `${name}_smooth` in rows[0];
  const dots = {
    mode: "markers",
    x: rows.map((row) => row.middle),
    y: rows.map((row) => row[name]),
    marker: { color: colour, size: smoothed ? 3 : 4, opacity: smoothed ? 0.35 : 0.8 },
  };
  return smoothed ? [band(rows, name, colour, floor), dots, ...average(rows, name, colour)] : [dots];
}

function average(rows, name, colour, opacity = 1) {
  const isThin = (run) => run.reduce((sum, row) => sum + row.scored, 0) < FEW;
  const line = name === "neutral" ? { width: 1.5, dash: "2px,3px" } : { width: 2 };
  return [true, false].map((thin) => {
    const runs = runsOf(rows).filter((run) => isThin(run) === thin);
    const points = runs.flatMap((run) => [...along(run, (row) => row[`${name}_smooth`]), [null, null]]);
    return { name, mode: "lines", ...columns(points), line: { color: colour, ...line }, opacity: opacity * (thin ? 0.3 : 1) };
  });
}

function band(rows, name, colour, floor) {
  const [mean, error] = [`${name}_smooth`, `${name}_smooth_error`];
  const edges = (row) => [-1, 1].map((side) => Math.max(floor, Math.min(1, row[mean] + side * BAND * row[error])));
  return { name: `${name} band`, ...ribbon(rows.filter((row) => row[error] != null), edges, colour, 0.17) };
}

function ribbon(rows, edgesOf, colour, opacity) {
  const points = runsOf(rows).flatMap((run) => [
    ...along(run, (row) => edgesOf(row)[1]), ...along(run, (row) => edgesOf(row)[0]).reverse(), [null, null],
  ]);
  return { mode: "lines", ...columns(points), line: { width: 0 }, fill: "toself", fillcolor: colour, opacity };
}

/** The stretches of buckets that follow each other with none missing. */
function runsOf(rows) {
  const runs = [];
  for (const row of rows) {
    if (runs.at(-1)?.at(-1).end === row.start) runs.at(-1).push(row);
    else runs.push([row]);
  }
  return runs;
}

/** A lone bucket is a dash as wide as itself. */
function along(run, valueOf) {
  if (run.length > 1) return run.map((row) => [row.middle, valueOf(row)]);
  return [run[0].start, run[0].end].map((time) => [time, valueOf(run[0])]);
}

function columns(points) {
  return { x: points.map(([x]) => x), y: points.map(([, y]) => y) };
}
