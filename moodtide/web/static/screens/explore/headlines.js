// The event of each turning point, or a few words on it. They are dear, so the list does not wait for them.

import { lull } from "../../core/api.js";
import { loadExplanation } from "../../parts/episodes.js";

const MOST_EPISODES = 6;
const WORDS_SHOWN = 4;
// One is asked for again after this long, since late data may change it.
const LIFE = 120_000;

const known = new Map();
let busy = false;

/** With the `headline` of those that have one yet. The others get theirs by a later poll. */
export function withHeadlines(episodes, view) {
  const keyOf = ({ time }) => JSON.stringify([view.project.generation, view.filters, view.every, time]);
  const isDue = (episode) => !(Date.now() - known.get(keyOf(episode))?.at < LIFE);
  if (!busy) learn(episodes.slice(-MOST_EPISODES).filter(isDue).reverse(), keyOf, view);
  return episodes.map((episode) => ({ ...episode, headline: known.get(keyOf(episode))?.text }));
}

/** One at a time, to leave the server room for what the reader asks. */
async function learn(episodes, keyOf, view) {
  const address = location.search;
  busy = true;
  await lull(); // by then, whatever else waits for one is ahead of these
  for (const episode of episodes) {
    if (location.search !== address) break;
    await lull();
    const explained = await loadExplanation(view, Date.parse(episode.time)).catch(() => null);
    if (explained === null) break; // the other panels say what is wrong
    known.set(keyOf(episode), { at: Date.now(), text: explained?.events[0]?.headline || headlineOf(explained?.subjects[0]) });
  }
  busy = false;
}

function headlineOf(subject) {
  return subject?.hashtags.length ? `#${subject.hashtags[0]}#` : subject?.words.slice(0, WORDS_SHOWN).join(" ");
}
