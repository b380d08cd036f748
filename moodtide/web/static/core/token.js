// The credentials. They go in a header, and never in a cookie, which another site could make the
// browser send, and which every other server on this host would be sent too.

import { stored } from "./stored.js";

const typed = stored("sessionStorage", "token");
// The printed link's key dies with its server, so every tab may have it.
const linked = stored("localStorage", "key");

export const storedToken = () => typed.get() ?? linked.get();
export const isTyped = () => Boolean(typed.get());
export const isLinked = () => Boolean(linked.get());

/** `text` is a token, or the whole printed link. */
export const tokenIn = (text) => text.trim().split("#key=").at(-1);

export function keepToken(text) {
  typed.set(tokenIn(text));
  if (text.includes("#key=")) linked.set(tokenIn(text));
}

/** Takes the key of the address, and calls `listener` for each later one, from this tab or another. */
export function onKey(listener) {
  takeKey();
  addEventListener("hashchange", () => takeKey() && listener());
  linked.onSet(() => {
    typed.set(null);
    listener();
  });
}

export function forgetTokens() {
  for (const one of [typed, linked]) one.set(null);
}

/** Moves the key out of the address, which people send on. Says whether there was one. */
function takeKey() {
  const [, key] = /^#key=([\w-]+)$/.exec(location.hash) ?? [];
  if (!key) return false;
  typed.set(null);
  linked.set(key);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}
