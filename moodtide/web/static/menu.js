// The menu: the screens, then the language, the theme and the right to change the project.

import { href, readState, screenHref } from "./core/address.js";
import { el, patch } from "./core/dom.js";
import { t } from "./core/language.js";
import { nextTheme, theme } from "./core/theme.js";
import { icon } from "./parts/parts.js";
import { signIn, signOut } from "./parts/signing.js";
import { MENU } from "./screens.js";

const THEME_ICONS = { auto: "circle-half", light: "brightness-high", dark: "moon" };

const byId = (id) => document.getElementById(id);
const brand = () =>
  el("a.brand", { href: screenHref("today") }, el("img", { src: "static/icon.svg", alt: "", width: 28, height: 28 }), "Moodtide");

/** `view` is null until the server has answered. */
export function drawMenu(current, view, isOnline) {
  const drawer = () => bootstrap.Offcanvas.getOrCreateInstance(byId("menu"));
  const again = () => drawMenu(current, view, isOnline);
  byId("menu").setAttribute("aria-label", t.menu);
  patch(byId("skip"), el("button.btn.btn-primary.visually-hidden-focusable", { onclick: () => document.querySelector("main").focus() }, t.skip));
  patch(byId("bar"), el("button.btn", { "aria-label": t.menu, "aria-controls": "menu", onclick: () => drawer().show() }, icon("list")), brand());
  patch(byId("links"),
    el("div.spread", null, brand(), el("button.btn.d-lg-none", { "aria-label": t.close, onclick: () => drawer().hide() }, icon("x-lg"))),
    Object.entries(MENU).map(([group, screens]) => links(group, screens, current === "event" ? "explore" : current)),
    el("div", { id: "session" },
      otherLanguage(),
      el("button.nav-link", { onclick: () => (nextTheme(), again()) }, icon(THEME_ICONS[theme()]), t.themes[theme()]),
      view && rights(view.mayChange),
      view && el("span.state", { "data-level": isOnline ? "good" : "bad" }, isOnline ? t.online : t.offline),
    ),
  );
  byId("links").onclick = ({ target }) => target.closest("a, [data-key=rights]") && bootstrap.Offcanvas.getInstance(byId("menu"))?.hide();
}

/** The watch and the range go along from one screen to the next. */
function links(group, screens, current) {
  const { watch, last, from, to } = readState();
  return el("div.nav.flex-column", { role: "group", "aria-label": t.menuGroups[group], "data-key": group },
    el("span.group", { "aria-hidden": "true" }, t.menuGroups[group]),
    Object.entries(screens).map(([name, symbol]) =>
      el("a.nav-link", { href: screenHref(name, { watch, last, from, to }), "aria-current": name === current && "page" }, icon(symbol), t.screens[name]),
    ),
  );
}

function otherLanguage() {
  const [lang, tag, name] = t.language === "en" ? ["zh", "zh-Hans", "中文"] : ["en", "en", "English"];
  return el("a.nav-link", { href: href({ lang }), lang: tag }, icon("translate"), name);
}

function rights(mayChange) {
  const [onclick, symbol, label] = mayChange ? [signOut, "box-arrow-right", t.signOut] : [signIn, "lock", t.signIn];
  return el("button.nav-link", { onclick, "data-key": "rights" }, icon(symbol), label);
}
