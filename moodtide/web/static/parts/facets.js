// The platforms, regions and levels that a range or an event has, and their names.

import { askCall } from "../core/api.js";
import { t } from "../core/language.js";

/** `scope` is an `event`, or a `watch` with `from` and `to`. */
export const loadFacets = (scope) => askCall("explore/facets", scope);

export const platformName = (name) => (Object.hasOwn(t.platforms, name) ? t.platforms[name] : name);

/** As a row, it has the posts that name no country. As a filter it takes every place abroad, so the row has no link. */
export const ABROAD = "海外";

export const regionName = (name, english) => (t.language === "en" && english) || name;
