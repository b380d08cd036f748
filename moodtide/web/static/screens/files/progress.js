// How far the server's work has come. It names its steps as it does in a terminal.

import { el } from "../../core/dom.js";
import { percent } from "../../core/format.js";
import { icon, progressBar } from "../../parts/parts.js";
import { w } from "./words.js";

export const IMPORT_PHASES = ["starting", "reading", "scoring", "finding", "ranking"];
export const DEMO_PHASES = ["starting", "crawling", "scoring", "finding", "ranking"];

const PHASE_OF = {
  Reading: "reading", Crawling: "crawling", Scoring: "scoring", History: "scoring", Series: "finding", Counting: "finding",
  Events: "finding", Hot: "ranking", Filling: "ranking", Sources: "ranking", Searching: "clearing", Rewriting: "clearing",
};

/** A share of 0 or 1 is no news: some steps move only at their end, and some files cannot tell. */
function standing(steps) {
  if (!steps.length) return { phase: "starting" };
  const share = Math.min(...steps.map((step) => step.share ?? 0));
  return { phase: PHASE_OF[steps[0].name.split(" ")[0]] ?? "finding", share: share > 0 && share < 1 ? share : null };
}

export function bar(label, share) {
  return el("div.meter", null,
    el("div.spread", null, el("span", { role: "status" }, label), share != null && el("span.figures.note", null, percent(share))),
    progressBar(label, share),
  );
}

export function stepBar(steps, wording = (doing) => doing) {
  const { phase, share } = standing(steps);
  return bar(wording(w.doing[phase]), share);
}

export function phases(names, steps) {
  const found = names.indexOf(standing(steps).phase);
  const current = found < 0 ? names.length - 1 : found;
  return el("ol.phases", null,
    names.map((name, place) =>
      el("li", { "aria-current": place === current && "step", "data-done": place < current },
        icon(place < current ? "check-circle-fill" : place === current ? "record-circle" : "circle"), w.phases[name],
      ),
    ),
  );
}
