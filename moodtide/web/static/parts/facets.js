// The platforms, regions and levels that a range or an event has, and their names.

import { call } from "../core/api.js";
import { t } from "../core/language.js";

const REST = 30_000; // while results keep changing

let last = {};

/** `scope` is an `event`, or a `watch` with `from` and `to`. */
export function loadFacets(scope, { results_stamp: stamp }) {
  const key = JSON.stringify(scope);
  if (key !== last.key || (stamp !== last.stamp && Date.now() > last.at + REST)) {
    const asked = (last = { key, stamp, at: Date.now(), reply: call("explore/facets", scope) });
    asked.reply.catch((error) => error.status !== 400 && (asked.key = null));
  }
  return last.reply;
}

export const platformName = (name) => (Object.hasOwn(t.platforms, name) ? t.platforms[name] : name);

export const regionName = (name, english) => (t.language === "en" && english) || name;
