// Why the mood turned: an episode's turns, its subjects, and the words and posts around it.

import { opening } from "../../core/address.js";
import { rows } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { loadExplanation, turnChange, turnLabel, withoutEchoes } from "../../parts/episodes.js";
import { eventHref, headlineOf } from "../../parts/events.js";
import { band, clock, count, day, moment, percent, span } from "../../core/format.js";
import { BAND } from "../../charts/lanes.js";
import { t } from "../../core/language.js";
import { empty, hashtagLink, seriesLabel, wordLinks } from "../../parts/parts.js";
import { postList } from "../../parts/post.js";
import { said } from "../../core/text.js";
import { shortIso } from "../../core/time.js";
import { EMOTIONS } from "../../core/view.js";
import { w } from "./words.js";

const PHASES = ["during", "before", "after"];
const HASHTAGS_SHOWN = 3;

export const explanation = {
  title: ({ turn, every }) => w.turnAt(moment(turn, every)),
  async load(view) {
    const [episode, trend] = await Promise.all([loadExplanation(view, view.turn), rows("trend", { ...view.query, every: view.every })]);
    const turns = episode && withoutEchoes(episode.turns).map((turn) => ({ ...turn, band: bandAt(turn, trend) }));
    return { episode, turns };
  },
  body({ episode, turns }, view) {
    if (!episode) {
      return [empty(w.noEpisode), el("a.more", { href: opening({ bucket: shortIso(view.turn) }) }, w.postsOfThen)];
    }
    return [
      el("p.note", null, span(episode.start, episode.end), unsettled(episode)),
      episode.events.map((one) => el("p.strong.part-of", null, w.partOfEvent, el("a", { href: eventHref(one) }, headlineOf(one)))),
      el("div.moves", null,
        turns.map((turn) =>
          el("p.move", null,
            turnLabel(turn),
            el("span.note", null, timeBeside(turn, view)),
            el("span.figures", null, turnChange(turn, view.every), turn.band && el("span.note", { title: t.band }, t.aside(turn.band))),
          ),
        ),
      ),
      !episode.events.length && !episode.subjects.some(({ series }) => series === episode.turns[0].series) && el("p.note", null, noSubject(episode)),
      episode.subjects.map(subject),
      features(episode.features),
      PHASES.map((name) => phase(name, episode[name])),
      episode.during.posts.length > 0 && !episode.background_days && el("p.note", null, w.noBackground),
    ];
  },
};

function noSubject({ turns: [{ series, kind }] }) {
  return series === "volume" && kind === "trough" ? w.silenceHasNoWords : w.noOneStory;
}

/** The 95% band of a share at its turn, which is that of the moving average or of the one bucket. */
function bandAt({ time, series, value }, trend) {
  const row = EMOTIONS.includes(series) && trend.find((one) => one.time === time);
  if (!row) return null;
  if (Math.abs(row[series] - value) < Math.abs(row[`${series}_smooth`] - value)) return band(row[`${series}_low`], row[`${series}_high`]);
  const margin = BAND * row[`${series}_smooth_error`];
  return band(Math.max(0, value - margin), Math.min(1, value + margin));
}

/** Its turns may be confirmed well before it is known where the episode ends. */
function unsettled({ confirmed }) {
  return !confirmed && el("span.tag", { title: w.unsettledHelp }, w.unsettled);
}

/** The title has the day already. */
function timeBeside({ time }, { turn, every }) {
  const at = Date.parse(time);
  return every !== "1d" && day(at) === day(turn) ? clock(at) : moment(at, every);
}

function subject(one) {
  return el("div.block", null,
    el("h3", null, w.shareOfTurn(percent(one.share), t.series[one.series], one.kind)),
    el("p.hashtags", null, one.hashtags.slice(0, HASHTAGS_SHOWN).map(hashtagLink)),
    wordLinks(one.words),
    one.post && postList([one.post]),
  );
}

function features(found) {
  if (!found.length) return null;
  const emotions = [...new Set(found.map(({ emotion }) => emotion))];
  return el("div.block", null,
    el("h3", null, w.typicalCues),
    el("dl.cues", null,
      emotions.map((emotion) => [
        el("dt", null, EMOTIONS.includes(emotion) ? seriesLabel(emotion) : t.moods[emotion]),
        el("dd", null, said(found.filter((one) => one.emotion === emotion).map(({ cue }) => cue).join(" · "))),
      ]),
    ),
  );
}

function phase(name, { start, end, documents, words, posts }) {
  if (!posts.length) return null;
  return el("div.block", { "data-key": name },
    el("h3", null, w.phases[name]),
    el("p.note", null, span(start, end), " · ", w.relatedCount(count(documents))),
    wordLinks(words.map(({ word }) => word)),
    postList(posts),
  );
}
