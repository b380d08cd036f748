// Watches, platforms or periods side by side.

import { screenHref } from "../../core/address.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { Panel } from "../../core/panel.js";
import { viewOf } from "../../core/view.js";
import { controls } from "../../parts/controls.js";
import { icon, nothingGate, screenHead } from "../../parts/parts.js";
import { chooser } from "./chooser.js";
import { comparison } from "./comparison.js";
import { SORTS, sortOf } from "./sides.js";
import { w } from "./words.js";

export default function mount(element) {
  const [top, choice, bar, sides, results] = ["div.stack", "div.choice", "div.stack", "div.sides", "div.results"].map((tag) => el(tag));
  const nothing = el("div.stack");
  const panels = [new Panel(sides, chooser), new Panel(results, comparison)];
  choice.append(bar, sides);
  element.append(top, choice, nothing, results);

  function draw(given, how) {
    const view = viewFor(given);
    const [gate, wasHidden] = [nothingGate(view), results.hidden];
    patch(top, screenHead(t.screens.compare, w.purpose, sorts(view)));
    patch(bar, controls(view, view.by === "watch" ? ["last", "kind"] : ["watch", "last", "kind"]));
    patch(nothing, gate);
    results.hidden = sides.hidden = Boolean(gate);
    if (!gate) for (const panel of panels) panel[wasHidden ? "show" : how](view);
  }

  return { show: (view) => draw(view, "show"), refresh: (view) => draw(view, "refresh") };
}

/**
 * Watches share the range of everything. A period is a day unless told, so that one lies before it.
 * Platforms have no stored word counts, so they begin with fewer days.
 */
function viewFor({ state, project }) {
  const by = sortOf(state, project);
  const own = { watch: { watch: "all" }, platform: { last: state.last ?? "3d" }, period: { last: state.last ?? "24h" } }[by];
  const { watch, last, from, to, kind } = state;
  return { ...viewOf({ watch, last, from, to, kind, source: [], ...own }, project), state, by };
}

function sorts({ by, state: { watch, last, from, to, kind } }) {
  return el("div.switcher", { role: "group", "aria-label": w.sort },
    Object.entries(SORTS).map(([sort, symbol]) =>
      el("a", { href: screenHref("compare", { by: sort, watch, last, from, to, kind }), "aria-current": sort === by && "true" }, icon(symbol), w.sorts[sort]),
    ),
  );
}
