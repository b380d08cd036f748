// The watches, each facet under its parent, with their words and how far their history has got.

import { go, screenHref } from "../../core/address.js";
import { call, change } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { count, day } from "../../core/format.js";
import { t } from "../../core/language.js";
import { Panel } from "../../core/panel.js";
import { message, said } from "../../core/text.js";
import { hasDocuments } from "../../core/view.js";
import { acting, button, confirmRemoval, toast } from "../../parts/forms.js";
import { gate, icon, notice, progressBar } from "../../parts/parts.js";
import { w } from "./words.js";

const MOST_WORDS = 12; // of one list

export function newWatchLink({ mayChange }) {
  return el("a.btn.btn-primary", { href: screenHref("watches", { new: 1 }) }, icon(mayChange ? "plus-lg" : "search"), mayChange ? t.newWatch : w.tryWords);
}

export function list() {
  const element = el("div.watch-list");
  let settledAt = null; // the stamp at which nothing was left to wait for

  async function load(view) {
    settledAt = null;
    let listing = await call("watches/listing");
    const has = (state) => listing.watches.some((one) => one.state === state);
    // A fill that was cut off goes on, even where no worker is running.
    if (view.mayChange && has("filling") && !listing.is_filling && !listing.failure) {
      await call("watches/resume");
      listing = await call("watches/listing");
    }
    if (!has("filling") && !has("waiting")) settledAt = view.project.results_stamp;
    return listing;
  }

  const panel = new Panel(element, { head: () => null, load, body });
  return {
    element,
    show: (view) => panel.show(view),
    refresh: (view) => settledAt === view.project.results_stamp || panel.refresh(view),
  };
}

function body(listing, view) {
  const { watches, failure } = listing;
  if (!watches.length) return gate("eye", w.noWatches, w.noWatchesHelp, newWatchLink(view));
  const saved = watches.find(({ name }) => name === view.state.saved);
  const retry = view.mayChange && button(w.tryAgain, { onclick: acting(() => change("watches/resume")) });
  return [
    saved && nextSteps(saved, view),
    failure && watches.some(({ state }) => state === "filling") &&
      el("div.problem.spread", { role: "alert" }, el("span", null, w.notFilled, message(failure)), retry),
    el("section", { "aria-label": t.screens.watches }, family(null, listing, view)),
  ];
}

function nextSteps(watch, { project }) {
  const { name, state, documents } = watch;
  const link = (look, screen, label, keys) => el(`a.btn.btn-${look}`, { href: screenHref(screen, keys) }, label);
  const [text, links] = hasDocuments(project)
    ? [state === "ready" ? w.savedReady(w.matchCount(count(documents), documents)) : w.savedFilling, [link("primary", "explore", w.exploreIt, { watch: name }), link("plain", "reports", w.reportOnIt, { watch: name })]]
    : [w.savedEarly, [link("primary", "files", t.addFile), link("plain", "sources", w.addSource)]];
  return notice("good", [el("p.strong", null, w.saved(said(name))), el("p.note", null, text)], { role: "status", actions: links });
}

function family(parent, listing, view) {
  const members = listing.watches.filter(({ within }) => within === parent);
  return members.length > 0 && el("ul.family", null,
    members.map((watch) => el("li", { "data-key": watch.name }, line(watch, listing, view), family(watch.name, listing, view))),
  );
}

function line(watch, listing, view) {
  const { name, documents } = watch;
  const to = (screen, symbol) =>
    el("a.btn.btn-plain", { href: screenHref(screen, { watch: name }), "aria-label": w.actionOn(w.leads[screen], name) }, icon(symbol), w.leads[screen]);
  const own = Object.hasOwn(listing.written, name) ? listing.written[name] : null;
  return el("div.watch", null,
    el("div.definition", null,
      el("h2", { tabindex: -1 }, said(name), watch.within && el("span.tag", null, w.facet), !own && el("span.tag", { title: w.elsewhereHelp }, w.elsewhere)),
      conditions(own ?? watch),
    ),
    el("div.progressing", null,
      documents != null && el("p.total", null, el("b.figures", null, count(documents)), " ", el("span.note", null, w.documents(documents))),
      history(watch, listing, view),
    ),
    el("div.actions", null,
      watch.state !== "waiting" && [to("explore", "graph-up"), to("reports", "file-earmark-text")],
      view.mayChange && own && tools(name),
    ),
  );
}

function conditions(watch) {
  const words = (key) => watch[key].length > 0 && el("span.condition", { "data-list": key, "data-key": key },
    el("span.note", null, w.shortLists[key]),
    watch[key].slice(0, MOST_WORDS).map((word) => el("span.word", null, said(word))),
    watch[key].length > MOST_WORDS && el("span.note", null, w.moreWords(watch[key].length - MOST_WORDS)),
  );
  const flags = [watch.kind && w.kinds[watch.kind], watch.whole_words && w.wholeWords, watch.own_text && w.ownText].filter(Boolean);
  return el("div.conditions", null, ["any", "all", "none", "sources"].map(words), flags.length > 0 && el("span.note", null, flags.join(" · ")));
}

function history({ name, state, filled_from }, { is_filling, failure }, { project, mayChange }) {
  const told = (level, text) => el("p.note.state", { "data-level": level }, text);
  if (!hasDocuments(project)) return told("good", w.awaitsDocuments);
  if (state === "ready") return told("good", w.complete);
  if (state === "waiting") {
    return [told("warning", w.notApplied), mayChange && button(w.apply, { onclick: acting(() => change("watches/apply", { name })) })];
  }
  const { first, last } = project.watches.find((one) => one.name === "all");
  const [oldest, newest, reached] = [first, last, filled_from ?? last].map(Date.parse);
  const done = Math.min(1, Math.max(0, (newest - reached) / (newest - oldest) || 0));
  const text = filled_from ? w.filledBackTo(day(reached)) : is_filling ? w.beginning : w.notBegun;
  return [told(failure ? "bad" : "warning", text), progressBar(w.filling, is_filling && !done ? null : done)];
}

function tools(name) {
  const labelled = (label) => ({ title: label, "aria-label": w.actionOn(label, name) });
  return [
    el("a.btn.btn-quiet", { href: screenHref("watches", { edit: name }), ...labelled(t.edit) }, icon("pencil")),
    el("a.btn.btn-quiet", { href: screenHref("watches", { new: 1, within: name }), ...labelled(w.addFacet) }, icon("node-plus")),
    el("button.btn.btn-quiet", { type: "button", onclick: () => remove(name), ...labelled(t.remove) }, icon("trash3")),
  ];
}

async function remove(name) {
  if (!(await confirmRemoval(w.removeIt(said(name)), w.removeHelp, () => change("watches/remove", { name })))) return;
  toast(w.removed(said(name)));
  go(screenHref("watches"));
  document.querySelector("main").focus({ preventScroll: true });
}
