// The posts behind whichever of an event's figures was clicked.

import { t } from "../../core/language.js";
import { said } from "../../core/text.js";
import { Detail } from "../../parts/detail.js";
import { eventHref } from "../../parts/events.js";
import { platformName } from "../../parts/facets.js";
import { loadPosts, posts } from "../../parts/posts.js";
import { viewpointPosts } from "../../parts/viewpoints.js";
import { w } from "./words.js";

export const detail = () =>
  new Detail({
    partOf: ({ state }) => (state.viewpoint ? viewpointPosts : ofEvent),
    closed: ({ event }) => eventHref({ id: event }),
    whose: ({ event }) => event.headline,
  });

const ofEvent = {
  ...posts,
  title({ state: { q, platform, region } }) {
    const place = platform ? platformName(platform) : region;
    return q ? [t.searchFor, said(q)] : place ? w.postsFrom(said(place)) : w.postsOfEvent;
  },
  async load(view) {
    const { event, state } = view;
    // An event's shares are of one kind of document.
    return { whole: [event.began_at, event.last_at], ...(await loadPosts(view, state.emotion && { kind: event.mood_kind })) };
  },
};
