// Light or dark, as the reader chose or else as the system is. Charts redraw on the event "theme".

import { stored } from "./stored.js";

const THEMES = ["auto", "light", "dark"];
const DARK = matchMedia("(prefers-color-scheme: dark)");

const chosen = stored("localStorage", "theme");

export const theme = () => (THEMES.includes(chosen.get()) ? chosen.get() : "auto");

export function nextTheme() {
  chosen.set(THEMES[(THEMES.indexOf(theme()) + 1) % THEMES.length]);
  apply();
}

function apply() {
  document.documentElement.dataset.bsTheme = theme() === "auto" ? (DARK.matches ? "dark" : "light") : theme();
  dispatchEvent(new Event("theme"));
}

DARK.addEventListener("change", apply);
apply();
