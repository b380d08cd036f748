// The panel that shows whatever was clicked: an event, a turning point, a word, a bucket or a search.

import { href, isOpen, opening } from "../../core/address.js";
import { watchName } from "../../parts/controls.js";
import { el } from "../../core/dom.js";
import { event } from "./event.js";
import { allEvents } from "./events.js";
import { explanation } from "./explanation.js";
import { t } from "../../core/language.js";
import { heading } from "../../parts/parts.js";
import { posts } from "./posts.js";
import { said } from "../../core/text.js";
import { viewpointPosts, viewpoints } from "./viewpoints.js";
import { word } from "./word.js";

export const element = el("section", { id: "detail" });

let shown = null;
let opener = null;

function partOf({ turn, state }) {
  if (turn) return explanation;
  if (state.word) return word;
  if (state.viewpoint) return viewpointPosts;
  if (state.event) return state.show || state.q ? posts : event;
  return state.show === "events" ? allEvents : state.show === "viewpoints" ? viewpoints : posts;
}

const subject = ({ turn, bucket, state }) =>
  JSON.stringify([turn, state.word ?? [bucket, state.q, state.event, state.viewpoint, state.show, state.during]]);

/** A range or a bucket can be read as posts or as viewpoints. */
function otherReading(view) {
  if (view.state.event || view.state.q) return null;
  const show = partOf(view) === posts ? "viewpoints" : partOf(view) === viewpoints && "posts";
  return show && el("a.onward", { href: href({ show, emotion: null, order: null, limit: null }) }, t.readAs[show]);
}

export const detail = {
  subject,
  head: (view) => [
    heading(partOf(view).title(view)),
    otherReading(view),
    isOpen(view.state) && el("span.note.whose", null, said(watchName(view.name))),
    isOpen(view.state) && el("a.close", { href: opening(), "aria-label": t.close, title: t.close }, "×"),
  ],
  load: (view) => partOf(view).load(view),
  body: (data, view) => partOf(view).body(data, view),
  isBeingRead() {
    const selection = getSelection();
    return (
      element.scrollTop > 0 ||
      element.getBoundingClientRect().top < 0 ||
      element.matches(":hover") ||
      element.querySelector(".body").contains(document.activeElement) ||
      (!selection.isCollapsed && element.contains(selection.anchorNode))
    );
  },
};

/** Takes the reader to what they opened, and back to where they were when they close it. */
export function followDetail(view, chosen) {
  const before = shown;
  shown = isOpen(view.state) ? subject(view) : null;
  if (shown === before) return;
  element.scrollTop = 0;
  const isInside = element.contains(document.activeElement);
  if (shown && chosen) {
    if (!isInside) opener = document.activeElement;
    element.querySelector("h2").focus({ preventScroll: true });
    const { top } = element.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) element.parentElement.scrollIntoView();
  } else if (!shown && isInside && opener?.isConnected) {
    opener.focus();
  }
}
