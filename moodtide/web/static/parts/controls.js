// The bar that picks what to look at, and the search box.

import { go, href, onAddress, opening } from "../core/address.js";
import { el } from "../core/dom.js";
import { t } from "../core/language.js";
import { GRAINS, iso, readTime } from "../core/time.js";
import { KINDS, PRESETS } from "../core/view.js";
import { button, field, input, select } from "./forms.js";
import { icon } from "./parts.js";

const CHANGES = {
  watch: (watch) => opening({ watch }),
  last: (last) => opening({ last, from: null, to: null }),
  every: (every) => opening({ every }),
  kind: (kind) => href({ kind }),
  source: (source) => href({ source }),
};

export const watchName = (name) => (name === "all" ? t.everything : name);

/** `keys` are those of the address that the screen heeds. */
export function controls(view, keys = Object.keys(CHANGES)) {
  const { project, filters } = view;
  const sources = filters.source.join(", ");
  const choices = {
    watch: [view.name, watchChoices(project.watches)],
    last: [view.preset ?? t.custom, PRESETS.map((preset) => [preset, t.presets[preset]])],
    every: [view.every, Object.keys(GRAINS).map((one) => [one, t.grains[one], !view.grains.includes(one)])],
    kind: [filters.kind ?? "", [["", t.kinds.all], ...KINDS.map((one) => [one, t.kinds[one]])]],
    source: (project.sources.length > 1 || sources) && [sources, [["", t.allSources], ...project.sources.map((one) => [one, one])]],
  };
  return el("div.controls", null,
    el("form.filters", { onchange: ({ target }) => go(CHANGES[target.name](target.value)) },
      keys.map((key) => choices[key] && filter(key, ...choices[key])),
    ),
    keys.includes("last") && dates(view),
  );
}

export function searchForm({ state }) {
  const onsubmit = ({ target }) => go(opening({ q: target.elements.q.value.trim() }));
  return el("form", { id: "searching", role: "search", onsubmit },
    input("q", { type: "search", value: state.q ?? "", maxlength: 100, "aria-keyshortcuts": "/", placeholder: t.searchPosts, "aria-label": t.searchPosts }),
    button(t.search),
  );
}

/** Says whether there was anything to close. */
export function closeDates() {
  const menu = document.querySelector(".dates[open]");
  if (menu?.contains(document.activeElement)) menu.querySelector("summary").focus();
  menu?.removeAttribute("open");
  return Boolean(menu);
}

document.addEventListener("click", ({ target }) => target.closest(".dates") || closeDates());
document.addEventListener("keydown", (event) => event.key === "Escape" && closeDates() && event.stopImmediatePropagation());

function applyDates(form) {
  const { from, to } = form.elements;
  if (to.value && readTime(to.value) <= readTime(from.value)) {
    to.setCustomValidity(t.endBeforeStart);
    to.reportValidity();
  } else {
    closeDates();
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
function filter(name, current, choices) {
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
  return el("details.dates", null,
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
