// A card for each route, and the tiles that add one.

import { screenHref } from "../../core/address.js";
import { call, change } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { moment } from "../../core/format.js";
import { t } from "../../core/language.js";
import { said } from "../../core/text.js";
import { acting, button, confirmRemoval, toast } from "../../parts/forms.js";
import { fact, heading, icon } from "../../parts/parts.js";
import { offerBrief } from "./brief.js";
import { outcome, trouble, verdict } from "./outcome.js";
import { KINDS, TYPES, typeMark } from "./types.js";
import { w } from "./words.js";

export function typeTiles() {
  return el("div.tiles", null,
    Object.keys(TYPES).map((add) => el("a", { href: screenHref("alerts", { add }) }, typeMark(add), w.types[add])),
  );
}

export const watchLabel = (name) => (name === "all" ? t.everything : said(name));

const listed = (items) => items.map((item, place) => [place > 0 && w.comma, item]);

/** `report(name, outcome)` keeps how a test went. */
export function routeCard(route, { has_thresholds }, tested, report) {
  const { choices } = route;
  const { name, type } = choices;
  const kinds = KINDS.filter((kind) => choices.events.includes(kind) && (kind !== "threshold" || has_thresholds));
  const test = acting(async () => {
    report(name, null);
    report(name, await call("alerts/test", { route: choices, was: name }));
  });
  return el("section.route", { "data-key": name },
    el("div.route-head", null,
      typeMark(type),
      el("div", null, heading(said(name)), el("p.note", null, w.types[type], " · ", w.languages[choices.language])),
      state(route),
    ),
    el("dl.choices", null,
      fact(w.watches, choices.watches.length ? listed(choices.watches.map(watchLabel)) : w.everyWatch),
      fact(w.toldOf, kinds.length ? listed(kinds.map((kind) => w.kinds[kind][0])) : w.onlyBrief),
      fact(w.brief, choices.brief_at ? w.everyDayAt(choices.brief_at) : w.off),
      type === "mail" && fact(w.to, listed(choices.to)),
    ),
    el("div.verdicts", { role: "status" }, tested ? outcome(type, tested) : warning(route)),
    el("div.actions", null,
      button(w.test, { symbol: "send", onclick: test }),
      button(w.previewAndSend, { symbol: "card-text", onclick: () => offerBrief(choices) }),
      el("a.btn.btn-plain", { href: screenHref("alerts", { edit: name }) }, icon("pencil"), t.edit),
      button(t.remove, { symbol: "trash3", onclick: () => remove(route, report) }),
    ),
  );
}

const lacksSecret = ({ secrets }) => Object.values(secrets).includes("missing");

function state(route) {
  const [level, text] =
    lacksSecret(route) ? ["bad", w.incomplete]
    : route.failure ? ["bad", w.failing]
    : route.waiting ? ["warning", w.waitingCount(route.waiting)]
    : route.sent_at ? ["good", w.lastSent(moment(route.sent_at))]
    : ["idle", w.nothingYet];
  return el("span.state.note", { "data-level": level }, text);
}

function warning(route) {
  if (lacksSecret(route)) return verdict("bad", w.secretLost, el("p", null, w.secretLostHelp));
  return route.failure && verdict("bad", w.notThrough(route.waiting), trouble(route.choices.type, route.failure));
}

async function remove({ choices: { name }, waiting }, report) {
  const help = [w.removeHelp, waiting > 0 && w.removeWaiting(waiting)];
  if (!(await confirmRemoval(w.removeTitle(said(name)), help, () => change("alerts/remove", { name })))) return;
  report(name, null);
  toast(w.removed);
}
