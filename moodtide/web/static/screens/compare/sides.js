// Which sides are compared: those that the address names, or else the likeliest.
// A side has the `value` that the query takes, a `label`, and the `keys` that find it in Explore.

import { span } from "../../core/format.js";
import { DAY, fromWall, iso, readTime, wall } from "../../core/time.js";
import { mainWatches, oneOf } from "../../core/view.js";
import { watchChoices } from "../../parts/controls.js";
import { loadFacets, platformName } from "../../parts/facets.js";

export const SORTS = { watch: "eye", platform: "phone", period: "calendar-range" };
export const KEYS = ["a", "b", "c", "d", "e", "f"]; // of the address, one for each side

const USUAL_SIDES = 3;

export const sortOf = (state, project) => oneOf(state.by, Object.keys(SORTS), mainWatches(project).length > 1 ? "watch" : "period");

/** The `sides`, and all the `choices`. There may be too few to compare. */
export async function sidesOf(view) {
  const { by, state, project, query: { watch, from, to } } = view;
  if (by === "period") return { sides: periods(view), choices: [] };
  const named = by === "watch"
    ? watchChoices(project.watches)
    : (await loadFacets({ watch, from, to })).platforms.map(({ name }) => [name, platformName(name)]);
  const choices = named.map(([value, label]) => ({ value, label, keys: { [by]: value } }));
  const among = (values) => [...new Set(values)].flatMap((value) => choices.filter((one) => one.value === value));
  const asked = among(KEYS.map((key) => state[key]));
  if (asked.length > 1) return { sides: asked, choices };
  if (by === "platform") return { sides: choices.slice(0, USUAL_SIDES), choices };
  const likely = among([state.watch, ...mainWatches(project)].filter((name) => name !== "all")).slice(0, USUAL_SIDES);
  return { sides: likely.length > 1 ? likely : [...likely, ...among(["all"])], choices };
}

/** The range, and one as long that is whole days away, so that an afternoon is not set against a night. */
function periods({ state, start, end }) {
  const asked = readTime(state.against);
  const dayOf = (time) => Math.floor(wall(time) / DAY);
  const days = (asked && dayOf(start) - dayOf(asked)) || Math.ceil((wall(end) - wall(start)) / DAY);
  return [0, days].map((back) => {
    const [from, to] = [start, end].map((time) => fromWall(wall(time) - back * DAY));
    return { value: `${iso(from)}..${iso(to)}`, label: span(from, to), keys: {}, from };
  });
}
