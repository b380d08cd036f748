// The page's state lives in its query string, so every view is a link and Back always works.

const OPENING_KEYS = ["viewpoint", "turn", "word", "bucket", "q", "show"];
const NO_DETAIL = Object.fromEntries([...OPENING_KEYS, "event", "during", "emotion", "order", "limit"].map((key) => [key, null]));

/** Whether anything is open in the detail panel. */
export const isOpen = (state) => OPENING_KEYS.some((key) => state[key]);

/** An empty value is no value. */
export function readState() {
  const query = new URLSearchParams(location.search);
  const state = Object.fromEntries([...query].filter(([, value]) => value.trim()));
  return { ...state, source: query.getAll("source").filter(Boolean) };
}

export function queryString(values) {
  const pairs = Object.entries(values).flatMap(([key, value]) =>
    [value].flat().filter((one) => one != null && one !== "").map((one) => [key, one]),
  );
  return `?${new URLSearchParams(pairs)}`.replaceAll("%3A", ":");
}

/** The present address with some changes. Null removes a key. */
export function href(changes) {
  return queryString({ ...readState(), ...changes });
}

/** The same, with whatever is open in the detail panel closed first. */
export function opening(changes = {}) {
  return href({ ...NO_DETAIL, ...changes });
}

/** Another screen, with only these keys. */
export function screenHref(screen, keys = {}) {
  return queryString({ screen, ...keys, lang: readState().lang });
}

export function go(address) {
  if (new URL(address, location).search !== location.search) history.pushState(null, "", address);
  dispatchEvent(new Event("went"));
}

/** Calls `listener(chosen)` after each change. `chosen` is false for Back and Forward. */
export function onAddress(listener) {
  addEventListener("went", () => listener(true));
  addEventListener("popstate", () => listener(false));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="?"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.getAttribute("href"));
});
