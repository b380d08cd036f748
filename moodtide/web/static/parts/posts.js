// The posts of the range, of one bucket, of an event or of a search.

import { rows } from "../core/api.js";
import { el } from "../core/dom.js";
import { bucketSpan, span } from "../core/format.js";
import { t } from "../core/language.js";
import { said } from "../core/text.js";
import { EMOTIONS, oneOf } from "../core/view.js";
import { emotionPicker, empty, switcher } from "./parts.js";
import { postList } from "./post.js";
import { limitOf, moreLink, scopeOf, stretchOf } from "./scope.js";

const ORDERS = ["salience", "newest"];

/** `more` narrows them further. */
export async function loadPosts(view, more) {
  const { state } = view;
  const asks = { ...scopeOf(view), limit: limitOf(view), search: state.q, emotion: oneOf(state.emotion, EMOTIONS), ...more };
  const order = oneOf(state.order, ORDERS, state.q ? "newest" : "salience");
  const found = await rows("posts", { ...asks, order });
  if (order === "newest" || found.length >= asks.limit) return { found, order };
  // Unscored documents, such as Tibetan ones, have no salience, so they come last.
  const newest = await rows("posts", { ...asks, order: "newest" });
  const rest = newest.filter(({ id }) => !found.some((one) => one.id === id));
  return { found: [...found, ...rest].slice(0, asks.limit), order };
}

export const posts = {
  title: ({ state, bucket, every }) =>
    state.q ? [t.searchFor, said(state.q)] : bucket ? bucketSpan(bucket, every) : t.posts,
  load: (view) => loadPosts(view),
  body: ({ found, order, whole }, view) => [
    el("div.spread", null,
      el("p.note", null, view.bucket ? t.posts : span(...(stretchOf(view) ?? whole ?? [view.start, view.end]))),
      switcher(t.order, "order", order, ORDERS.map((one) => [one, t.orders[one]])),
    ),
    emotionPicker(t.onlyEmotion, "emotion", view.state.emotion),
    found.length ? postList(found, view.state.q) : empty(t.noPosts),
    moreLink(found, view),
  ],
};
