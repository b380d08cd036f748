// Horizontal bars in the order given, with their bands and links.

import { el } from "../core/dom.js";
import { t } from "../core/language.js";
import { said } from "../core/text.js";
import { downloadMenu } from "./downloads.js";
import { WIDTH, framedPicture } from "./picture.js";

const LINE = 36; // of the picture

/**
 * A bar has a `label`, a `value`, which may be negative or null, and its `text`. It may have a band
 * from `low` to `high`, an `aside` after its text, a `series` for its colour, an `href`, and be `current`.
 * `note` says in the picture what the figures are of. `most` fixes the scale's end. `heading` is the
 * title's tag, or null where a heading stands above already. `rows` are the data, or give them.
 */
export function rankedBars({ heading = "h3", ...spec }) {
  const { title, bars } = spec;
  const place = scaleOf(spec);
  return el("div.ranked", { "data-key": title },
    el("div.ranked-head", null, heading && el(heading, { tabindex: heading === "h2" && -1 }, title), barsMenu(spec)),
    el("ol", { "aria-label": title }, bars.map((bar) => line(bar, place))),
  );
}

/** Their downloads alone. The picture may have a `legend`, as in picture.js. */
export function barsMenu(spec) {
  const { title, bars, rows = bars.map(({ label, value, low, high }) => ({ label, value, low, high })) } = spec;
  return downloadMenu({ name: title, picture: () => pictureOf(spec), rows: Array.isArray(rows) ? () => rows : rows });
}

/** From a value to its part of the width. */
function scaleOf({ bars, most }) {
  const values = bars.flatMap(({ value, low, high }) => [value, low, high]).filter((one) => one != null);
  const [least, greatest] = [Math.min(0, ...values), Math.max(most ?? 0, ...values)];
  return (value) => (value - least) / (greatest - least || 1);
}

function line({ label, value, low, high, series = "volume", text, aside, href, current }, place) {
  const across = (...ends) => {
    const [from, to] = ends.map(place).sort((a, b) => a - b);
    return { left: `${100 * from}%`, width: `${100 * (to - from)}%` };
  };
  return el("li", { "data-key": label, "data-series": series },
    el(href ? "a.ranked-bar" : "div.ranked-bar", { href, "aria-current": current && "true" },
      el("span.ranked-label", { title: label }, said(label)),
      el("span.ranked-track", null,
        value != null && el("b", { style: across(0, value) }),
        low != null && el("i", { title: t.band, style: across(low, high) }),
      ),
      el("span.figures", null, text ?? value),
      aside && el("span.note.figures", null, " ", aside),
    ),
  );
}

function pictureOf({ title, note, bars, most, legend = [] }) {
  const place = scaleOf({ bars, most });
  const [textOf, asideOf] = [({ text, value }) => text ?? value ?? "", ({ aside }) => aside ?? ""];
  const draw = (pen) => {
    const widest = (partOf) => Math.max(...bars.map((bar) => pen.measure(partOf(bar), { size: 15 })));
    const left = Math.min(WIDTH / 3, widest(({ label }) => label)) + 20;
    const right = WIDTH - (widest(asideOf) && widest(asideOf) + 14);
    const x = (value) => left + place(value) * (right - left - widest(textOf) - 20);
    pen.box(x(0) - 0.5, 0, 1, LINE * bars.length, "edge");
    bars.forEach((bar, number) => {
      const y = LINE * (number + 0.5);
      pen.text(bar.label, 0, y, { size: 15, most: left - 19 });
      if (bar.value != null) pen.box(x(0), y - 9, x(bar.value) - x(0), 18, bar.series ?? "volume", { radius: 3 });
      if (bar.low != null) {
        pen.box(x(bar.low), y - 0.75, x(bar.high) - x(bar.low), 1.5, "ink");
        for (const end of [bar.low, bar.high]) pen.box(x(end) - 0.75, y - 4, 1.5, 8, "ink");
      }
      pen.text(textOf(bar), right, y, { size: 15, align: "right" });
      pen.text(asideOf(bar), WIDTH, y, { size: 15, colour: "muted", align: "right" });
    });
  };
  const bands = bars.some(({ low }) => low != null) ? [{ label: t.band, series: "ink", shape: "line" }] : [];
  return framedPicture({ title, note, legend: [...legend, ...bands], height: LINE * bars.length, draw });
}
