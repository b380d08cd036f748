// The event that the address names, and the addresses of the posts behind its figures.

import { rows } from "../../core/api.js";
import { t } from "../../core/language.js";
import { shortIso } from "../../core/time.js";
import { eventHref } from "../../parts/events.js";

/** Without its viewpoints, which take as long as all the rest. Null if its id is unknown: late data can change one. */
export async function loadEvent({ state }) {
  if (!state.event) return null;
  try {
    return (await rows("event", { id: state.event, language: t.language, viewpoints: "false" }))[0] ?? null;
  } catch (error) {
    if (error.status === 400) return null;
    throw error;
  }
}

export const postsHref = (event, keys) => eventHref(event, { show: "posts", ...keys });

export const duringHref = (event, from, to) => postsHref(event, { during: `${shortIso(from)}/${shortIso(to)}` });
