// What people say and feel, and where they do.

import { rankedBars } from "../../charts/bars.js";
import { ask, lull, rows } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { band, count, percent, span } from "../../core/format.js";
import { t } from "../../core/language.js";
import { EMOTIONS } from "../../core/view.js";
import { canTell, eventHref } from "../../parts/events.js";
import { ABROAD, loadFacets, platformName, regionName } from "../../parts/facets.js";
import { heading } from "../../parts/parts.js";
import { sampleNote, viewpointList, viewpointMenu } from "../../parts/viewpoints.js";
import { postsHref } from "./event.js";
import { w } from "./words.js";

const REGIONS_SHOWN = 8;

const note = (text) => el("p.note", null, text);
const captionOf = (event) => `${event.headline || t.untitled} · ${span(event.began_at, event.last_at)}`;
const bars = (title, event, more) => rankedBars({ title, note: captionOf(event), heading: null, ...more });

export const opinion = {
  head: () => heading(w.eventParts.viewpoints),
  async load(view) {
    await lull();
    return ask("viewpoints", { event: view.event.id });
  },
  body: ({ rows: found, warnings }, { event }) => [
    found.length > 0 && viewpointMenu(found, w.eventParts.viewpoints, captionOf(event)),
    viewpointList(found, (viewpoint) => eventHref(event, { viewpoint })),
    sampleNote(warnings),
  ],
};

export const feeling = {
  head: () => heading(w.eventParts.feeling),
  load: ({ event }) => event,
  body(event) {
    if (!canTell(event)) return note(w.tooFewScored);
    const shares = EMOTIONS.map((emotion) => ({ emotion, share: event[emotion], low: event[`${emotion}_low`], high: event[`${emotion}_high`] }))
      .sort((a, b) => b.share - a.share);
    return [
      bars(w.eventParts.feeling, event, {
        rows: shares,
        bars: shares.map(({ emotion, share, low, high }) => ({
          label: t.series[emotion], value: share, low, high, series: emotion,
          text: percent(share), aside: band(low, high), href: postsHref(event, { emotion }),
        })),
      }),
      note(w.feelingOf[event.mood_kind](count(event.scored))),
    ];
  },
};

export const platforms = {
  head: () => heading(w.eventParts.platforms),
  load: ({ event }) => loadFacets({ event: event.id }),
  body({ platforms: found, levels }, { event }) {
    if (!found.length) return note(w.noPlatforms);
    const all = levels.reduce((sum, { documents }) => sum + documents, 0);
    return bars(w.eventParts.platforms, event, {
      rows: found.map(({ name, documents }) => ({ platform: name, documents })),
      bars: found.map(({ name, documents }) => ({
        label: platformName(name), value: documents,
        text: count(documents), aside: percent(documents / all), href: postsHref(event, { platform: name }),
      })),
    });
  },
};

export const regions = {
  head: () => heading(w.eventParts.regions),
  async load({ event }) {
    const { regions: stated } = await loadFacets({ event: event.id });
    return { isStated: stated.length > 0, found: stated.length ? await rows("regions", { event: event.id }) : [] };
  },
  body({ isStated, found }, { event }) {
    if (!found.length) return note(isStated ? w.regionsTooThin : w.noRegions);
    const [{ without_region: without, all_documents: all }] = found;
    return [
      bars(w.eventParts.regions, event, {
        rows: found,
        bars: found.slice(0, REGIONS_SHOWN).map(({ region, english, voices, share }) => ({
          label: regionName(region, english), value: voices,
          text: count(voices), aside: percent(share), href: region !== ABROAD && postsHref(event, { region }),
        })),
      }),
      note(w.regionsHelp(percent(without / all))),
    ];
  },
};
