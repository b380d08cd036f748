// The dialog in which a feed or a site is previewed, named and saved.

import { call, change } from "../../core/api.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { said } from "../../core/text.js";
import { button, dialog, field, input, refusal, select, toast } from "../../parts/forms.js";
import { previewOf } from "./preview.js";
import { w } from "./words.js";

const PACES = [300, 900, 3600, 6 * 3600, 86_400];
const USUAL_PACE = 900;

export function pace(seconds) {
  const [size, unit] = [[86_400, "day"], [3600, "hour"], [60, "minute"]].find(([one]) => seconds && seconds % one === 0) ?? [1, "second"];
  return w.every(seconds / size, unit);
}

/** A site with no `name` is a new one. Resolves to whether it was saved. */
export function editSite({ name = "", address, is_movable: isMovable = true, poll_seconds: seconds = USUAL_PACE }) {
  const shown = el("div.preview", { "aria-live": "polite" });
  const addressInput = input("address", {
    value: address, required: true, readonly: !isMovable, inputmode: "url", spellcheck: "false", autocapitalize: "off",
    "aria-label": w.address,
    onkeydown(event) {
      if (event.key !== "Enter" || event.isComposing || !isMovable) return;
      event.preventDefault();
      look();
    },
  });
  const nameInput = input("name", { value: name, required: true, maxlength: 100, readonly: Boolean(name) });
  const paces = [...new Set([...PACES, seconds])].sort((a, b) => a - b);
  const paceInput = select("pace", seconds, paces.map((one) => [one, pace(one)]));
  let trial = null; // the latest preview
  let offeredName = "";

  function look() {
    const mine = { typed: addressInput.value.trim(), isWaiting: true };
    if (trial?.isWaiting && trial.typed === mine.typed) return trial.reply; // the site is asked once
    trial = mine;
    patch(shown, el("div.looking", { role: "status" }, el("p.note", null, w.looking), el("div.skeleton")));
    mine.reply = call("sources/preview", { address: mine.typed, name }).finally(() => (mine.isWaiting = false));
    mine.reply.then(
      (preview) => trial === mine && draw(preview),
      (error) => trial === mine && ((trial = null), patch(shown, refusal(error))),
    );
    return mine.reply;
  }

  function draw(preview) {
    patch(shown, previewOf(preview, (url) => {
      addressInput.value = url;
      addressInput.focus();
      look();
    }));
    if (name || nameInput.value !== offeredName) return;
    nameInput.value = offeredName = preview.title || new URL(preview.address).hostname.replace(/^www\./, "");
  }

  /** Only a preview knows on which other hosts the articles lie. */
  async function reach() {
    const typed = addressInput.value.trim();
    if (name && typed === address && trial?.typed !== typed) return {};
    const preview = await (trial?.typed === typed ? trial.reply : look()).catch((error) => {
      patch(shown); // the dialog says it
      throw error;
    });
    if (name && typed === address && !preview.other_hosts.length) return {};
    return { address: preview.address, other_hosts: preview.other_hosts };
  }

  async function submit() {
    const chosen = Number(paceInput.value);
    const form = { name: name || nameInput.value, ...(await reach()), poll_seconds: name && chosen === seconds ? undefined : chosen };
    const reply = await change(name ? "sources/edit" : "sources/add", form);
    toast(w.saved(said(reply.name ?? name)));
  }

  if (!name) look();
  return dialog({
    title: name ? w.editTitle : w.addTitle, action: name ? t.save : w.add, isWide: true, submit,
    body: el("div.stack", { "data-screen": "sources" },
      el("div", null,
        el("div.line", null, addressInput, isMovable && button(w.preview, { symbol: "arrow-repeat", onclick: look })),
        !isMovable && el("p.form-text", null, w.fixedAddress),
      ),
      shown,
      el("div.pair", null,
        field(w.name, nameInput, name ? w.fixedName : w.nameHelp),
        field(w.howOften, paceInput, w.paceHelp),
      ),
    ),
  });
}
