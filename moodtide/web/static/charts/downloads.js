// The menu that saves a figure as a picture or as data.

import { call } from "../core/api.js";
import { el } from "../core/dom.js";
import { t } from "../core/language.js";
import { acting } from "../parts/forms.js";
import { icon } from "../parts/parts.js";
import { w } from "./words.js";

const LONGEST_NAME = 60; // code points, of three bytes each in Chinese
const NOT_IN_A_NAME = /[\p{C}\s\\/:*?"<>|]+/gu;

/** `picture()` gives a PNG blob, and `rows()` flat objects. Either may be async. */
export function downloadMenu(spec) {
  return Object.assign(document.createElement("download-menu"), { spec });
}

export function saveFile({ name, blob }) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function fileName(name, ending) {
  const plain = name.replace(NOT_IN_A_NAME, " ").replace(/^[. ]+/, "");
  return `${[...plain].slice(0, LONGEST_NAME).join("").trim() || w.untitled}.${ending}`;
}

/** The server writes it, so that it is as safe in a spreadsheet as an export. */
async function csvOf(found) {
  const columns = [...new Set(found.flatMap(Object.keys))];
  const rows = found.map((row) => columns.map((key) => row[key] ?? null));
  return (await call("charts/data", { columns, rows })).blob;
}

/** It keeps its own children, so a poll never closes it. */
class DownloadMenu extends HTMLElement {
  #spec;
  #drawn;

  get spec() {
    return this.#spec;
  }

  set spec(spec) {
    this.#spec = spec;
    if (this.#drawn !== t.language) this.#draw();
    this.firstChild.ariaLabel = w.downloadOf(spec.name);
  }

  #draw() {
    this.#drawn = t.language;
    const toggle = el("button.btn", { type: "button", title: w.download, "data-bs-toggle": "dropdown", "data-bs-display": "static", "aria-expanded": "false" }, icon("download"));
    const item = (label, symbol, ending, make) => {
      const save = acting(async () => saveFile({ name: fileName(this.#spec.name, ending), blob: await make(this.#spec) }));
      const onclick = () => {
        toggle.focus();
        save({ currentTarget: toggle });
      };
      return el("button.dropdown-item", { type: "button", onclick }, icon(symbol), label);
    };
    this.replaceChildren(
      toggle,
      el("div.dropdown-menu.dropdown-menu-end", null,
        item(w.picture, "image", "png", ({ picture }) => picture()),
        item(w.data, "table", "csv", async ({ rows }) => csvOf(await rows())),
      ),
    );
  }
}

customElements.define("download-menu", DownloadMenu);
