// The fields that pick the sides.

import { lineSeries } from "../../charts/lanes.js";
import { go, href } from "../../core/address.js";
import { el } from "../../core/dom.js";
import { iso, readTime } from "../../core/time.js";
import { field, input, select } from "../../parts/forms.js";
import { icon } from "../../parts/parts.js";
import { KEYS, sidesOf } from "./sides.js";
import { w } from "./words.js";

export const chooser = {
  head: () => null,
  subject: ({ by }) => by,
  load: (view) => sidesOf(view).catch(() => null), // the comparison says what is wrong
  body: ({ sides, choices }, { by }) => sides.length > 1 && el("div.controls", null, by === "period" ? earlier(sides[1]) : selects(sides, choices)),
};

const marked = (place, text) => el("span.series", { "data-series": lineSeries(place) }, text);
const addressOf = (values) => href(Object.fromEntries(KEYS.map((key, place) => [key, values[place] ?? null])));

function selects(sides, choices) {
  const values = sides.map(({ value }) => value);
  const spare = choices.filter(({ value }) => !values.includes(value));
  const next = spare.find(({ value }) => value !== "all") ?? spare[0];
  const onchange = ({ target }) => go(addressOf(values.with(KEYS.indexOf(target.name), target.value)));
  return el("form.filters", { onchange },
    values.map((current, place) => el("div.side", { "data-key": place },
      field(marked(place, w.side(place + 1)), select(KEYS[place], current, choices.map(({ value, label }) => [value, label, value !== current && values.includes(value)]))),
      values.length > 2 && el("a.btn.btn-quiet", { href: addressOf(values.toSpliced(place, 1)), "aria-label": w.drop(sides[place].label), title: w.drop(sides[place].label) }, icon("x-lg")),
    )),
    next && values.length < KEYS.length && el("a.btn.btn-plain", { href: addressOf([...values, next.value]) }, icon("plus-lg"), w.add),
  );
}

/** A year is typed a digit at a time, so only a date that can be meant is followed. */
function earlier({ from }) {
  const onchange = ({ target }) => readTime(target.value) && go(href({ against: target.value }));
  return el("form.filters", { onchange },
    field(marked(1, w.against), input("against", { type: "date", value: iso(from).slice(0, 10), min: "1971-01-03", max: "2099-12-30" })),
  );
}
