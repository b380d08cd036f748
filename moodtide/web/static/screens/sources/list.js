// The sources, each with its state, its figures, its trouble and its buttons.

import { screenHref } from "../../core/address.js";
import { change } from "../../core/api.js";
import { el } from "../../core/dom.js";
import { count, moment, percent, span } from "../../core/format.js";
import { t } from "../../core/language.js";
import { message, prose, said } from "../../core/text.js";
import { shortIso } from "../../core/time.js";
import { acting, button, confirmRemoval, toast } from "../../parts/forms.js";
import { emblem, empty, fact, notice, table } from "../../parts/parts.js";
import { editSite, pace } from "./editor.js";
import { w } from "./words.js";

const ICONS = { site: "globe2", folder: "folder2-open", inbox: "inbox" };
const LEVELS = { collecting: "good", waiting: "good", held: "bad", stopped: "warning", stale: "warning" };
const MOST_ROWS = 20;

export function notices({ collector, is_file_faulty: isFaulty, problem, unstarted, sources }) {
  const isIdle = !collector && !sources.some(({ state }) => state === "waiting");
  return [
    isFaulty && notice("bad", [w.fileFaulty, problem && el("p.note", null, message(problem))]),
    unstarted.length > 0 && notice("bad", w.unstarted),
    isIdle && notice("warning", prose(w.nobodyCollects)),
    !isIdle && collector !== "run" && notice("info", w.collectedApart),
  ];
}

export function sourceList(data, view) {
  if (!data.sources.length) return empty(view.mayChange ? w.noneYet : w.none);
  const documents = new Map(data.documents);
  return el("ul.sources", null, data.sources.map((source) => {
    const site = data.sites?.find(({ name }) => name === source.name);
    return el("li", { "data-key": source.name, "data-state": source.state },
      identity(source, site),
      figures(source, documents.get(source.name), data.since),
      view.mayChange && buttons(source, site, data.collector),
      el("div.troubles", null, troubles(source), gaps(source)),
    );
  }));
}

function identity({ name, type, state, crawl, feed }, site) {
  const isTroubled = crawl?.advice || feed?.problems.length;
  const level = LEVELS[state] === "good" && isTroubled ? "warning" : LEVELS[state];
  return el("div.identity", null,
    emblem(ICONS[type] ?? "chat-square-text"),
    el("div", null,
      el("div.titles", null,
        el("h3", null, said(name)),
        el("span.state", { "data-level": level ?? "idle" }, w.states[state === "waiting" && feed ? "ready" : state]),
      ),
      el("p.note", { title: site?.address }, site ? [pace(site.poll_seconds), " · ", site.address.replace(/^https?:\/\/|\/$/g, "")] : w.types[type] ?? type),
    ),
  );
}

function figures({ name, type, crawl, feed }, documents, since) {
  const posts = screenHref("explore", { watch: "all", source: name, from: shortIso(since), show: "posts" });
  const last = crawl?.last_page_at ?? feed?.last_rows_at;
  const isFed = type === "folder" || type === "inbox";
  const pairs = [
    [w.week, documents ? el("a", { href: posts }, count(documents)) : "0"],
    [isFed ? w.lastRows : w.lastPage, last ? moment(last) : "—"],
    type === "folder" && [w.files, feed?.files == null ? "—" : count(feed.files)],
    !isFed && [w.pages, [
      count(crawl?.pages ?? 0),
      crawl?.failed > 0 && el("span.note", null, w.failed(count(crawl.failed))),
      crawl?.queued > 0 && el("span.note", null, w.queued(count(crawl.queued))),
    ]],
  ];
  return el("dl.counts", null, pairs.filter(Boolean).map(([label, value]) => fact(label, value)));
}

function buttons({ name, paused }, site, collector) {
  const done = (text) => toast([text, collector !== "run" && [" ", w.afterRestart]]);
  const toggle = acting(async () => {
    await change("sources/pause", { name, paused: !paused });
    done((paused ? w.resumed : w.pausedNow)(said(name)));
  });
  const remove = async () => {
    if (!(await confirmRemoval(w.removeTitle(said(name)), w.removeHelp, () => change("sources/remove", { name })))) return;
    document.getElementById("new-address")?.focus();
    done(w.removed(said(name)));
  };
  const named = (label) => ({ "aria-label": w.doTo(label, name), title: label });
  const verb = paused ? w.resume : w.pause;
  return el("div.actions", null,
    site && button(null, { look: "quiet", symbol: "pencil", onclick: () => editSite(site), "data-key": "edit", ...named(t.edit) }),
    button(verb, { symbol: paused ? "play-fill" : "pause-fill", onclick: toggle, "data-key": "pause", "aria-label": w.doTo(verb, name) }),
    button(null, { look: "quiet", symbol: "trash3", onclick: remove, "data-key": "remove", ...named(t.remove) }),
  );
}

function troubles({ state, crawl, feed, waits_for: waitsFor }) {
  if (state === "paused") return null;
  return [
    state === "stale" && notice("warning", w.stale),
    crawl?.advice && notice(state === "held" ? "bad" : "warning", message(crawl.advice)),
    waitsFor.length > 0 && notice("warning", w.waitsFor(said(waitsFor[0]))),
    feed?.problems.length > 0 && notice("warning", [
      feed.problems.map(({ place, reason }) => el("p", null, place && [el("b.place", null, said(place)), " "], message(withSubject(reason)))),
      feed.more_problems > 0 && el("p.note", null, w.more(count(feed.more_problems))),
    ]),
  ];
}

/** The feeder calls a file "It" where an import gives its name, which no wording would translate. */
function withSubject(reason) {
  return reason.replace(/^It (?!cannot|has no header|holds no JSON)/, `${w.theFile} `);
}

function gaps({ gaps: found, more_gaps: more }) {
  if (!found.length) return null;
  const [{ starts_at: start, ends_at: end }] = found;
  return el("details", null,
    el("summary", null, end ? w.pastGaps(found.length + more) : w.openGap(moment(start))),
    el("ul.gaps", null, found.map((gap) => el("li", null,
      el("span.figures", null, gap.ends_at ? span(gap.starts_at, gap.ends_at) : w.since(moment(gap.starts_at))),
      el("span.note", null, message(gap.reason)),
    ))),
    el("p.note", null, more > 0 && [w.more(count(more)), " "], w.gapsHelp),
  );
}

export function technical({ nodes, dead_letters: dead }) {
  const letters = dead.reduce((total, one) => total + one.letters, 0);
  return [
    letters > 0 && el("details.folded", { "data-key": "dead" },
      el("summary", null, w.unreadableCount(count(letters))),
      el("p.note", null, w.unreadableHelp),
      table(w.unreadable, w.unreadableColumns, dead.slice(0, MOST_ROWS).map((one) => [
        said(one.source), message(one.reason), count(one.letters), moment(one.last_at), el("p.note", null, said(one.origin)),
      ])),
    ),
    nodes.length > 0 && el("details.folded", { "data-key": "nodes" },
      el("summary", null, w.nodeCount(nodes.length)),
      table(w.nodes, w.nodeColumns, nodes.map((node) => [
        said(node.name), count(node.weight), percent(node.share), ...[node.pending, node.completed, node.failed].map(count),
      ])),
    ),
  ];
}
