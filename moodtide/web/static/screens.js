// The screens. Each is a folder with a style.css, and a screen.js whose default export is given an
// element and returns `show(view, chosen)`, for a new address, and `refresh(view)`, for each poll.

import { el, patch } from "./core/dom.js";
import { t } from "./core/language.js";
import { gate } from "./parts/parts.js";

/** The menu's groups, with the icon of each screen. */
export const MENU = {
  look: { today: "sun", explore: "graph-up", compare: "columns-gap", regions: "grid-3x3-gap" },
  send: { reports: "file-earmark-text", alerts: "bell" },
  setUp: { watches: "eye", files: "upload", sources: "rss", audit: "check2-square" },
};

const NAMES = [...Object.values(MENU).flatMap(Object.keys), "event"];

const loaded = new Map();

/** An address that asks for anything but a screen is an event or a view to explore, as in an alert's link. */
export function screenOf({ screen, lang, source, ...keys }) {
  if (NAMES.includes(screen) && screen !== "explore") return screen;
  if (keys.event) return "event";
  return screen === "explore" || Object.keys(keys).length || source.length ? "explore" : "today";
}

/**
 * A screen keeps its element, and so whatever was typed there, while another is shown. A browser
 * never asks again for a module that failed, so a new one waits until the server answers.
 */
export function load(name, isOnline) {
  if (isOnline && !loaded.has(name)) loaded.set(name, mount(name));
  return loaded.get(name);
}

async function mount(name) {
  const element = el("div.screen", { "data-screen": name });
  try {
    const [module] = await Promise.all([import(`./screens/${name}/screen.js`), loadStyle(name)]);
    return { name, element, ...module.default(element) };
  } catch (error) {
    reportError(error);
    const again = () => el("button.btn.btn-primary", { onclick: () => location.reload() }, t.reload);
    return { name, element, show: () => patch(element, gate("plug", t.screenFailed, null, again())), refresh() {} };
  }
}

function loadStyle(name) {
  return new Promise((onload, onerror) => {
    document.head.append(el("link", { rel: "stylesheet", href: `static/screens/${name}/style.css`, onload, onerror }));
  });
}
