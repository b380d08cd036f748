// What the cards ask the server. They share each reply.

import { ask, askCall } from "../../core/api.js";
import { t } from "../../core/language.js";
import { HOUR, MINUTE } from "../../core/time.js";
import { troublesOf } from "./troubles.js";

const FRESH = 6 * HOUR; // a newsroom's night does not make its data old

export const hasWatches = ({ project }) => project.watches.length > 1;

export const askLevels = () => ask("today", { language: t.language });

export const askEvents = () => askCall("today/events", { language: t.language });

/** With no watch, the events of everything take their place. */
export async function leadingEvents(view) {
  return (await askEvents())[hasWatches(view) ? "watched" : "elsewhere"];
}

export async function askTroubles({ project }) {
  const [status, { rows: [day], warnings }] = await Promise.all([ask("status"), askLevels()]);
  const { rows: gaps } = await ask("gaps", { from: day?.start });
  return troublesOf({ status, gaps, warnings, names: project.sources }, Date.now());
}

/** The last minute of the data, if that is long ago. */
export function endOfOldData({ watch }) {
  const end = Date.parse(watch.last);
  return Date.now() - end > FRESH ? end - MINUTE : null;
}
