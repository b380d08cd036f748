// The grid of equal squares, its legend and its picture. It is one stop for Tab, and arrows move in it.

import { downloadMenu } from "../../charts/downloads.js";
import { framedPicture } from "../../charts/picture.js";
import { el } from "../../core/dom.js";
import { figure } from "../../core/format.js";
import { t } from "../../core/language.js";
import { regionName } from "../../parts/facets.js";
import { heading } from "../../parts/parts.js";
import { ACROSS, DOWN, PLACES, neighbour } from "./places.js";
import { w } from "./words.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LEGEND_STEPS = 9;
// The least that a scale reaches, or a little noise would get the deepest colour.
const LEAST_REACH = { volume: 1, polarity: 0.5, share: 0.25 };
const [TILE, GAP] = [104, 6]; // of the picture

let stop = PLACES.find(({ region }) => region === "北京");

/** `bars` are those of `rankedBars`, each with its `row`. */
export function tileGrid({ title, note, measure, bars, hrefOf }) {
  const scale = scaleOf(measure, bars);
  const tiles = PLACES.map((place) => {
    const bar = bars.find(({ row }) => row.region === place.region);
    return { place, name: regionName(place.region, place.english), bar: bar?.value == null ? null : bar, row: bar?.row };
  });
  const rows = () => tiles.map(({ place: { region, english }, row }) => ({ region, english, ...row }));
  return [
    el("div.ranked-head", null, heading(title), downloadMenu({ name: title, rows, picture: () => picture(title, note, tiles, scale) })),
    el("div.tiles", { role: "group", "aria-label": `${title}. ${w.keys}`, onkeydown }, tiles.map((one) => tile(one, scale, hrefOf))),
    el("div.note.legend", null,
      el("span.scale.figures", null, scale.ends[0], el("span.steps", null, scale.steps.map((value) => el("i", { style: shade(scale, value) }))), scale.ends[1]),
      el("span.few", null, w.tooFew),
    ),
    el("p.note", null, measure !== "volume" && w.smallOnes, w.notAMap),
  ];
}

export const colourOf = (measure, value) => ({ volume: "accent", polarity: value < 0 ? "anger" : "surprise" })[measure] ?? measure;

/** It starts from zero, so that regions that feel alike look alike. */
function scaleOf(measure, bars) {
  const most = Math.max(LEAST_REACH[measure] ?? LEAST_REACH.share, ...bars.map(({ value }) => Math.abs(value ?? 0)));
  const least = measure === "polarity" ? -most : 0;
  return {
    ends: [least, most].map((value) => figure(measure, value)),
    steps: Array.from({ length: LEGEND_STEPS }, (_, step) => least + ((most - least) * step) / (LEGEND_STEPS - 1)),
    colourOf: (value) => colourOf(measure, value),
    depthOf: (value) => 0.1 + (0.9 * Math.abs(value)) / most,
  };
}

function shade({ colourOf, depthOf }, value) {
  return { background: `color-mix(in srgb, var(--${colourOf(value)}) calc(${depthOf(value).toFixed(3)} * var(--deepest) * 100%), var(--card))` };
}

function tile({ place, name, bar }, scale, hrefOf) {
  const told = `${name}: ${bar ? `${bar.text} ${bar.aside}` : w.tooFew}`;
  return el("a.tile", {
    href: hrefOf(place.region), title: told, "aria-label": told, tabindex: place === stop ? 0 : -1, "data-key": place.region, "data-few": !bar,
    style: { gridArea: `${place.y + 1} / ${place.x + 1}`, ...(bar && shade(scale, bar.value)) },
  },
    el("span.long", null, name),
    el("span.short", null, t.language === "en" ? place.code : name),
    el("b", null, bar ? bar.text : "–"),
  );
}

function onkeydown(event) {
  const { key, target, currentTarget: grid } = event;
  if (!(key in STEPS) || event.altKey || event.metaKey) return;
  event.preventDefault();
  stop = neighbour(PLACES.find(({ region }) => region === target.dataset.key), STEPS[key]);
  for (const one of grid.children) one.tabIndex = one.dataset.key === stop.region ? 0 : -1;
  grid.querySelector('[tabindex="0"]').focus();
}

function picture(title, note, tiles, scale) {
  const deepest = Number(getComputedStyle(document.querySelector(".tiles")).getPropertyValue("--deepest"));
  const [width, height] = [ACROSS, DOWN].map((count) => count * (TILE + GAP) - GAP);
  const draw = (pen) => {
    const fill = (value, ...box) => pen.box(...box, scale.colourOf(value), { radius: 8, opacity: deepest * scale.depthOf(value) });
    for (const { place, name, bar } of tiles) {
      const [x, y] = [place.x, place.y].map((step) => step * (TILE + GAP));
      const write = (text, down, font) => pen.text(text, x + TILE / 2, y + down, { align: "center", most: TILE - 4, colour: bar ? "ink" : "muted", ...font });
      if (bar) fill(bar.value, x, y, TILE, TILE);
      else pen.hatch(x, y, TILE, TILE);
      write(name, 28, { size: 14 });
      write(bar ? bar.text : "–", 56, { size: 21, weight: 600 });
      if (bar) write(bar.aside, 81, { size: 11 });
    }
    scale.steps.forEach((value, step) => fill(value, 26 * step, 8, 24, 24));
    pen.text(scale.ends[0], 0, 48);
    pen.text(scale.ends[1], 26 * LEGEND_STEPS, 48, { align: "right" });
  };
  return framedPicture({ title, note, width, height, draw, legend: [{ label: w.tooFew, shape: "gap" }] });
}
