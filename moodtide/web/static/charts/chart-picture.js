// A chart as a picture. What is HTML in the page is painted here over Plotly's drawing.

import { span } from "../core/format.js";
import { t } from "../core/language.js";
import { iso } from "../core/time.js";
import { SCALE, WIDTH, framedPicture } from "./picture.js";
import { MARGIN, TITLE_HEIGHT, figureOf, imageOf, partOf, shaded, spotOf, stacked } from "./plot.js";
import { packed } from "./stretches.js";

const LEAST_HEIGHT = 340; // of the lanes together, however small the chart is in the page
const STRETCH_LINE = 28;

/** What its lanes, turning points and gaps need explained. */
export function legendOf({ lanes, markers = [], gaps }) {
  const entries = [
    ...lanes.flatMap((lane) => lane.legend ?? []),
    markers.some((one) => one.confirmed) && { label: t.key.turn, series: "muted", shape: "turn" },
    markers.some((one) => !one.confirmed) && { label: t.key.provisional, series: "muted", shape: "provisional" },
    gaps.length > 0 && { label: t.key.gap, shape: "gap" },
  ];
  return [...new Map(entries.filter(Boolean).map((one) => [one.label, one])).values()];
}

/** A slide outlasts this year, which the page leaves unsaid. */
function rangeOf({ start, end }) {
  const [told, year, offset] = [span(start, end), iso(start).slice(0, 4), iso(start).slice(19)];
  return `${told} (${told.includes(year) ? "" : `${year}, `}UTC${offset})`;
}

export async function chartPicture(shown) {
  const growth = Math.max(1, LEAST_HEIGHT / shown.lanes.reduce((sum, lane) => sum + lane.height, 0));
  const spec = { ...shown, lanes: shown.lanes.map((lane) => ({ ...lane, height: Math.round(lane.height * growth) })) };
  const { lanes, height } = stacked(spec.lanes);
  const image = await imageOf(figureOf(spec, WIDTH, getComputedStyle(document.body)), SCALE);
  const stretches = packed(spec);
  const inner = WIDTH - MARGIN.left - MARGIN.right;
  const x = (part) => MARGIN.left + part * inner;
  const draw = (pen) => {
    for (const row of stretches) {
      for (const { title, series, from, to, left, width } of row) {
        const [at, align] = left < from ? [left + width, "right"] : [left, "left"];
        pen.text(title, x(at), 8, { align, most: width * inner });
        pen.box(x(from), 18, Math.max(4, (to - from) * inner), 4, series, { radius: 2 });
      }
      pen.context.translate(0, STRETCH_LINE);
    }
    for (const gap of shaded(spec)) {
      const [from, to] = gap.map((time) => x(partOf(spec, time)));
      pen.hatch(from, 0, Math.max(2, to - from), height);
    }
    pen.context.drawImage(image, 0, 0, WIDTH, height + MARGIN.bottom);
    for (const lane of lanes) pen.text(lane.title, MARGIN.left, lane.top - TITLE_HEIGHT / 2, { weight: 600, colour: "muted", most: inner });
    for (const marker of spec.markers ?? []) {
      const spot = spotOf(marker, lanes, spec);
      if (spot) pen.marker(x(spot.part), spot.top, marker.series, marker.confirmed);
    }
  };
  const note = [spec.note, rangeOf(spec)].filter(Boolean).join(" · ");
  return framedPicture({ title: spec.title, note, legend: legendOf(spec), height: STRETCH_LINE * stretches.length + height + MARGIN.bottom, draw });
}
