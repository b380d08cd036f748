// The home screen: what needs attention among the events, the watches and the collection.

import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { Panel } from "../../core/panel.js";
import { viewOf } from "../../core/view.js";
import { nothingGate, screenHead } from "../../parts/parts.js";
import { collection } from "./collection.js";
import { elsewhere, events } from "./events.js";
import { hasWatches } from "./facts.js";
import { headline } from "./headline.js";
import { levels } from "./levels.js";

export default function mount(element) {
  const parts = { headline, events, levels, elsewhere, collection };
  const cards = Object.fromEntries(Object.keys(parts).map((name) => [name, el(`section.${name}-card`)]));
  const panels = Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, new Panel(cards[name], part)]));
  const right = el("div.column", null, cards.levels);
  const board = el("div.board", null, cards.headline, el("div.column", null, cards.events, cards.elsewhere), right);
  const nothing = el("div.stack");

  function draw({ state, project }, how) {
    // The watch and the range that go along in the address mean nothing here.
    const view = viewOf({ source: [], show: state.show }, project);
    const gate = nothingGate(view);
    const shown = gate ? [nothing, cards.collection] : [board];
    const isNew = element.firstChild !== shown[0];
    if (gate) patch(nothing, screenHead(t.screens.today), gate);
    else if (isNew) right.append(cards.collection);
    if (isNew) element.replaceChildren(...shown);
    cards.elsewhere.hidden = !hasWatches(view);
    cards.collection.hidden = project.generation == null; // there is no status yet
    const live = Object.keys(parts).filter((name) => element.contains(cards[name]) && !cards[name].hidden);
    for (const name of live) panels[name][isNew ? "show" : how](view);
  }

  return { show: (view) => draw(view, "show"), refresh: (view) => draw(view, "refresh") };
}
