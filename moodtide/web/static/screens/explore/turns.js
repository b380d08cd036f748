// The list of turning points, newest first.

import { el } from "../../core/dom.js";
import { episodeHref, isAt, loadEpisodes, provisional, turnChange, turnLabel, withoutEchoes } from "../../parts/episodes.js";
import { moment } from "../../core/format.js";
import { withHeadlines } from "./headlines.js";
import { empty, heading } from "../../parts/parts.js";
import { said } from "../../core/text.js";
import { w } from "./words.js";

export const turns = {
  head: () => heading(w.turningPoints),
  load: async (view) => withHeadlines(await loadEpisodes(view), view),
  body: (episodes, view) =>
    episodes.length ? el("ol.listing", null, episodes.map((one) => item(one, view)).reverse()) : empty(w.noTurnsHelp),
};

function item(episode, view) {
  return el("li", { "data-key": episode.time },
    el("a.episode", { href: episodeHref(episode, view), "aria-current": isAt(episode, view.turn) && "true" },
      el("span.note", null, moment(episode.time, view.every), provisional(episode), episode.headline && [" · ", said(episode.headline)]),
      withoutEchoes(episode.turns).map((turn) =>
        el("span.move", null, turnLabel(turn), el("span.figures", null, turnChange(turn, view.every))),
      ),
    ),
  );
}
