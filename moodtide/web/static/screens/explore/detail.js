// What Explore shows beside its chart: posts, viewpoints, events, a turning point or a word.

import { href, opening } from "../../core/address.js";
import { ask } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { span } from "../../core/format.js";
import { watchName } from "../../parts/controls.js";
import { Detail } from "../../parts/detail.js";
import { posts } from "../../parts/posts.js";
import { scopeOf, stretchOf } from "../../parts/scope.js";
import { sampleNote, viewpointList, viewpointPosts } from "../../parts/viewpoints.js";
import { allEvents } from "./events.js";
import { explanation } from "./explanation.js";
import { afterChart } from "./timeline.js";
import { word } from "./word.js";
import { w } from "./words.js";

export const detail = () => new Detail({ partOf, closed: () => opening(), whose: ({ name }) => watchName(name) });

function partOf({ turn, state }) {
  if (turn) return explanation;
  if (state.word) return word;
  if (state.viewpoint) return ofViewpoint;
  return state.show === "events" ? allEvents : state.show === "viewpoints" ? viewpoints : ofRange;
}

/** A range or a bucket can be read as posts or as viewpoints. */
const readAs = (show) => ({ state }) =>
  !state.q && el("a.onward", { href: href({ show, emotion: null, order: null, limit: null }) }, w.readAs[show]);

const ofRange = { ...afterChart(posts), action: readAs("viewpoints") };

const viewpoints = {
  title: () => w.viewpoints,
  action: readAs("posts"),
  load: (view) => ask("viewpoints", scopeOf(view)),
  body: ({ rows, warnings }, view) => [
    el("p.note", null, span(...(stretchOf(view) ?? [view.start, view.end]))),
    viewpointList(rows, (viewpoint) => href({ viewpoint, limit: null })),
    sampleNote(warnings),
  ],
};

const ofViewpoint = {
  ...viewpointPosts,
  body: (data, view) => [
    el("a.back", { href: href({ viewpoint: null, show: "viewpoints", limit: null }) }, w.viewpoints),
    viewpointPosts.body(data, view),
  ],
};
