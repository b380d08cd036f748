// The bar that picks what to look at, and the search box.

import { go, href, onAddress, opening } from "../core/address.js";
import { el } from "../core/dom.js";
import { t } from "../core/language.js";
import { said } from "../core/text.js";
import { GRAINS, iso, readTime } from "../core/time.js";
import { FILTERS, KINDS, LEVELS, PRESETS } from "../core/view.js";
import { platformName, regionName } from "./facets.js";
import { button, field, input, select } from "./forms.js";
import { icon } from "./parts.js";

// These always show, and close what is open. The filters are in a menu.
const CHANGES = {
  watch: (watch) => opening({ watch }),
  last: (last) => opening({ last, from: null, to: null }),
  every: (every) => opening({ every }),
};

export const watchName = (name) => (name === "all" ? t.everything : name);

/** `keys` are those of the address that the screen heeds. `view.facets`, if any, are from `loadFacets`. */
export function controls(view, keys = [...Object.keys(CHANGES), ...FILTERS]) {
  const choices = {
    watch: [view.name, watchChoices(view.project.watches)],
    last: [view.preset ?? t.custom, PRESETS.map((preset) => [preset, t.presets[preset]])],
    every: [view.every, Object.keys(GRAINS).map((one) => [one, t.grains[one], !view.grains.includes(one)])],
  };
  const narrowing = FILTERS.filter((key) => keys.includes(key));
  return el("div.controls", null,
    el("form.filters", { onchange: ({ target }) => go(CHANGES[target.name](target.value)) },
      keys.map((key) => choices[key] && choice(key, ...choices[key])),
    ),
    keys.includes("last") && dates(view),
    narrowing.length > 0 && filterMenu(view, narrowing),
    filtersOf(view).filter(({ key }) => keys.includes(key)).map(({ key, text }) =>
      el("a.applied", { href: href({ [key]: null }), "data-key": key, "aria-label": t.dropFilter(text) }, said(text), icon("x")),
    ),
  );
}

/** The filters that are set, each with a plain `text` such as "Platform: Weibo". */
export function filtersOf(view) {
  const offered = offeredBy(view);
  return FILTERS.filter((key) => valueOf(view, key)).map((key) => {
    const [, name = valueOf(view, key)] = offered[key]?.find(([value]) => value === valueOf(view, key)) ?? [];
    return { key, text: t.named(t.controls[key], key === "platform" ? platformName(name) : name) };
  });
}

/** What a view is of, for a picture that must stand alone. */
export const scopeText = (view) => filtersOf(view).map(({ text }) => text).join(" · ");

const valueOf = ({ filters }, key) => [filters[key] ?? []].flat().join(", ");

function offeredBy({ project, facets = {} }) {
  const { platforms = [], regions = [] } = facets;
  return {
    kind: KINDS.map((one) => [one, t.kinds[one]]),
    source: project.sources.map((one) => [one, one]),
    platform: platforms.map(({ name }) => [name, platformName(name)]),
    region: regions.map(({ name, english }) => [name, regionName(name, english)]),
    level: LEVELS.map((one) => [one, t.levels[one]]),
  };
}

/** A filter is left out where it could change nothing. */
function filterMenu(view, keys) {
  const offered = offeredBy(view);
  const isOfUse = (key) => (key === "level" ? view.facets?.levels.length > 1 : offered[key].length > (key === "region" ? 0 : 1));
  const control = (key) => {
    const value = valueOf(view, key);
    if (key === "match") return field(t.controls.match, input(key, { value, maxlength: 100 }));
    return (value || isOfUse(key)) && choice(key, value, [["", t.any], ...offered[key]]);
  };
  const onsubmit = ({ target }) => {
    const changed = [...target.elements].filter(({ name, value }) => name && value.trim() !== valueOf(view, name));
    closeMenu();
    go(href(Object.fromEntries(changed.map(({ name, value }) => [name, value.trim()]))));
  };
  return el("details.popup", { "data-key": "filters" },
    el("summary.btn.btn-plain", null, icon("funnel"), t.filter),
    el("form", { id: "filtering", onsubmit }, keys.map(control), button(t.apply, { look: "primary" })),
  );
}

/** `hrefOf(q)` is the address of a search. */
export function searchForm({ state }, label, hrefOf) {
  const onsubmit = ({ target }) => go(hrefOf(target.elements.q.value.trim()));
  return el("form", { id: "searching", role: "search", onsubmit },
    input("q", { type: "search", value: state.q ?? "", maxlength: 100, "aria-keyshortcuts": "/", placeholder: label, "aria-label": label }),
    button(t.search),
  );
}

/** Says whether there was anything to close. */
function closeMenu(except) {
  const menu = [...document.querySelectorAll(".controls .popup[open]")].find((one) => one !== except);
  if (menu?.contains(document.activeElement)) menu.querySelector("summary").focus();
  menu?.removeAttribute("open");
  return Boolean(menu);
}

document.addEventListener("click", ({ target }) => closeMenu(target.closest(".popup")));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenu() && event.stopImmediatePropagation());

function applyDates(form) {
  const { from, to } = form.elements;
  if (to.value && readTime(to.value) <= readTime(from.value)) {
    to.setCustomValidity(t.endBeforeStart);
    to.reportValidity();
  } else {
    closeMenu();
    go(opening({ last: null, from: from.value, to: to.value }));
  }
}

/** Each facet follows the watch that it narrows, and names it: alone, 健康 would mislead. */
export function watchChoices(watches, parent = null, path = "") {
  return watches
    .filter(({ within }) => (within === "all" ? null : within) === parent)
    .flatMap(({ name }) => [
      [name, path + watchName(name)],
      ...(name === "all" ? [] : watchChoices(watches, name, `${path}${name} › `)),
    ]);
}

/** A current value that is not among the choices is shown, and cannot be picked again. */
function choice(name, current, choices) {
  const known = choices.some(([value]) => value === current);
  return field(t.controls[name], select(name, current, known ? choices : [...choices, [current, current, true]]));
}

function dates({ start, end, follows, project }) {
  const edge = (name, time) =>
    field(t.controls[name], input(name, {
      type: "datetime-local", required: name === "from", value: time ? iso(time).slice(0, 16) : "",
      min: "1971-01-03T00:00", max: "2099-12-30T00:00",
    }));
  const oninput = ({ target }) => target.form.elements.to.setCustomValidity("");
  return el("details.popup.dates", { "data-key": "dates" },
    el("summary.btn.btn-plain", null, icon("calendar3"), t.pickDates),
    el("form", { id: "dates", oninput, onsubmit: ({ target }) => applyDates(target) },
      edge("from", start),
      edge("to", !follows && end),
      el("p.note", null, t.datesHelp(project.timezone)),
      button(t.apply, { look: "primary" }),
    ),
  );
}

// What was picked gives way to the address, as after Back.
onAddress(() => document.querySelectorAll(".controls form, #searching").forEach((form) => form.reset()));
