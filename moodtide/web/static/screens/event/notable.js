// The posts that stand out: the earliest, those that spread furthest, and the most copied text.

import { el } from "../../core/dom.js";
import { count, percent } from "../../core/format.js";
import { eventHref } from "../../parts/events.js";
import { heading } from "../../parts/parts.js";
import { postList } from "../../parts/post.js";
import { w } from "./words.js";

const LEAST_COPIED = 0.02;
const SOUGHT = /[\p{L}\p{N}]{6,12}/u; // enough of a copied text to find its copies

// As in the summary: a few copies among many posts are no campaign.
const isOrganised = ({ copies, documents }) => copies >= 5 && copies >= documents / 10;
const block = (key, ...content) => el("div", { "data-key": key }, el("h3", null, w.eventParts[key]), content);

export const notable = {
  head: () => heading(w.eventParts.notable),
  load: ({ event }) => event,
  body: (event) => [
    event.earliest && block("earliest", postList([event.earliest])),
    event.copied && event.copies >= LEAST_COPIED * event.documents && block(isOrganised(event) ? "copying" : "copied", copying(event)),
    event.furthest.length > 0 && block("furthest", postList(event.furthest)),
  ],
};

function copying(event) {
  const told = w.copies(count(event.copies), percent(event.copies / event.documents));
  const [q] = SOUGHT.exec(event.copied.text.replace(/#[^#]*#/g, " ")) ?? [];
  return [postList([event.copied]), el("p", null, q ? el("a", { href: eventHref(event, { q }) }, told) : told)];
}
