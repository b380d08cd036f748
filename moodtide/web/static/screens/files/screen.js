// Files: the first visit, then each upload from its preview to its outcome, and the past imports.

import { screenHref } from "../../core/address.js";
import { call, changed } from "../../core/api.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { Latest } from "../../core/latest.js";
import { hasDocuments } from "../../core/view.js";
import { toast } from "../../parts/forms.js";
import { fileWork } from "../../parts/importing.js";
import { problem, screenHead, skeleton } from "../../parts/parts.js";
import { readOnlyNote } from "../../parts/signing.js";
import { demoCard } from "./demo.js";
import { dropZone, takeDrops } from "./drop.js";
import { history } from "./history.js";
import { Draft } from "./review.js";
import { Sender } from "./sending.js";
import { sendingCard, uploadCard } from "./uploads.js";
import { w } from "./words.js";

const BUSY_INTERVAL = 700;
const NO_WORK = { uploads: [], undoings: {}, demo: { state: "off" } };

export default function mount(element) {
  const drafts = new Map(); // by upload
  const latest = new Latest();
  const sender = new Sender({ onProgress: draw, onSent: (id) => load().then(() => opened === id && open(id)) });
  let view, listing, listedAt, failure, opened, timer;
  let work = NO_WORK;

  /** What the cards need of the screen. */
  const screen = {
    open,
    async change(name, form) {
      await call(`files/${name}`, form);
      await load();
    },
    focus: (id) => (element.querySelector(`[data-key="${id}"] h2`) ?? element.querySelector("h1")).focus(),
  };
  const add = (files) => listing && view.mayChange && sender.add(files, listing.upload_megabytes);

  function open(id) {
    opened = id;
    draw();
    screen.focus(id);
  }

  function load() {
    clearTimeout(timer);
    return latest.ask(fetched, take);
  }

  function take(answer, error) {
    const before = work;
    failure = error;
    if (!failure) [work, listing, listedAt] = answer;
    if (work !== NO_WORK) keepDrafts(); // they outlast being signed out
    draw();
    const isUndone = (id) => !(id in work.undoings || listing.files.some((file) => file.id === id));
    if (Object.keys(before.undoings).some(isUndone)) toast(w.undone);
    if (isAtWork(before) && !isAtWork(work)) changed();
    else if (isAtWork(work) && !failure && element.isConnected) timer = setTimeout(() => document.hidden || load(), BUSY_INTERVAL);
  }

  /** The list is asked for after the work, so that it has whatever that has finished. */
  async function fetched() {
    const now = view.mayChange ? await call("files/work") : NO_WORK;
    const stamp = JSON.stringify([view.project.results_stamp, now.uploads.map(({ upload }) => upload.state), Object.keys(now.undoings)]);
    return [now, stamp === listedAt ? listing : await call("files/imports"), stamp];
  }

  function keepDrafts() {
    const waiting = work.uploads.filter(({ upload }) => upload.state === "new");
    for (const { upload, source } of waiting) if (!drafts.has(upload.id)) drafts.set(upload.id, new Draft(upload.id, source, draw));
    for (const id of drafts.keys()) if (!work.uploads.some(({ upload }) => upload.id === id)) drafts.delete(id);
    if (!waiting.some(({ upload }) => upload.id === opened)) opened = waiting[0]?.upload.id;
  }

  function draw() {
    const isFirstVisit = listing && !(listing.files.length || work.uploads.length || hasDocuments(view.project));
    const sending = sender.files.map((one) => sendingCard(one, sender));
    const zone = listing && view.mayChange && dropZone(listing.upload_megabytes, add);
    const demo = view.mayChange && (isFirstVisit || work.demo.state !== "off") && demoCard(work.demo, screen);
    const cards = work.uploads.toReversed().map((one) =>
      uploadCard(one, { ...screen, draft: one.upload.id === opened && drafts.get(opened), platforms: listing.platforms }),
    );
    // An import that is under way has its card, and nothing to undo yet.
    const files = listing?.files.filter(({ id }) => !work.uploads.some((one) => one.upload.state === "importing" && one.file === id));
    const notices = [readOnlyNote(view), failure && problem(failure)];
    patch(element, isFirstVisit ? welcome(notices, zone, demo, sending) : [
      screenHead(t.screens.files, w.purpose),
      notices,
      !listing && !failure && el("section", null, skeleton()),
      zone, sending, cards, demo,
      files?.length > 0 && history({ ...listing, files }, work.undoings, view.mayChange && screen),
    ]);
    element.querySelector("h1").tabIndex = -1;
    // Once a menu has been used, its options' attributes no longer say what it shows.
    for (const menu of element.querySelectorAll("select")) if (menu.value !== menu.dataset.value) menu.value = menu.dataset.value;
  }

  takeDrops(element, add);
  return {
    show(next) {
      view = next;
      draw();
      load();
    },
    refresh(next) {
      view = next;
      for (const draft of drafts.values()) if (draft.failure?.status === 0) draft.choose({});
      if (!latest.isWaiting) load();
    },
  };
}

const isAtWork = (work) => Boolean(fileWork(work)) || work.demo.state === "starting";

function welcome(notices, zone, demo, sending) {
  return el("div.welcome", null,
    el("header", null,
      el("img", { src: "static/icon.svg", alt: "", width: 56, height: 56 }),
      el("h1", null, w.welcome),
      el("p", null, w.promise),
    ),
    notices,
    zone && el("div.ways", null, zone, demo),
    sending,
    el("p.note", null, w.orCollect(el("a", { href: screenHref("sources") }, w.addSource))),
  );
}
