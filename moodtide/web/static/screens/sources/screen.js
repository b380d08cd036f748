// Where documents come from: how each source is doing, and a place to paste a new one.

import { call } from "../../core/api.js";
import { el, patch } from "../../core/dom.js";
import { t } from "../../core/language.js";
import { Panel } from "../../core/panel.js";
import { DAY, bucketStart } from "../../core/time.js";
import { button, input } from "../../parts/forms.js";
import { heading, screenHead } from "../../parts/parts.js";
import { readOnlyNote } from "../../parts/signing.js";
import { editSite } from "./editor.js";
import { notices, sourceList, technical } from "./list.js";
import { w } from "./words.js";

// A role that stops changes no stamp, so only the clock can bring that news.
const STATES_LIFE = 10_000;
const COUNTS_REST = 20; // while documents keep coming, so many times as long as the count took

export default function mount(element) {
  const [top, paste, list] = [el("div.stack"), el("section.paste"), el("section")];
  const panel = new Panel(list, {
    head: () => heading(w.yours),
    load,
    body: (data, view) => [notices(data), sourceList(data, view), technical(data)],
  });
  element.append(top, list);
  let loaded = {};
  let counted = { documents: null, restsUntil: 0 };

  async function load({ project, mayChange }) {
    const stamp = JSON.stringify([project.stamp, project.sources, mayChange]);
    const isSettled = loaded.data?.sources.every(({ state }) => state !== "starting");
    if (stamp !== loaded.stamp || !isSettled || Date.now() > loaded.at + STATES_LIFE || !project.stamp) {
      const [states, written] = await Promise.all([call("sources/states"), mayChange && call("sources/settings")]);
      loaded = { stamp, at: Date.now(), data: { ...states, ...written } };
    }
    const since = bucketStart(Date.now() - 7 * DAY, "1h"); // as the server counts, and as Explore opens
    const isStale = project.results_stamp !== counted.stamp || since !== counted.since;
    if (loaded.data.sources.length && isStale && Date.now() >= counted.restsUntil) {
      const began = Date.now();
      const documents = await call("sources/counts");
      counted = { documents, since, stamp: project.results_stamp, restsUntil: Date.now() + COUNTS_REST * (Date.now() - began) };
    }
    return { ...loaded.data, documents: counted.documents, since: counted.since };
  }

  return {
    show(view) {
      patch(paste, pasteForm());
      patch(top, screenHead(t.screens.sources, w.purpose), readOnlyNote(view), view.mayChange && paste);
      loaded = {};
      panel.show(view);
    },
    refresh: (view) => panel.refresh(view),
  };
}

function pasteForm() {
  const onsubmit = async ({ target }) => {
    if (await editSite({ address: target.elements.address.value.trim() })) target.reset();
  };
  return el("form", { onsubmit },
    el("label", { for: "new-address" }, el("h2", null, w.addTitle)),
    el("div.line", null,
      input("address", {
        id: "new-address", required: true, inputmode: "url", spellcheck: "false", autocapitalize: "off",
        placeholder: "https://news.example.org/", "aria-describedby": "new-address-help",
      }),
      button(w.preview, { look: "primary", symbol: "search" }),
    ),
    el("p.note", { id: "new-address-help" }, w.addHelp),
  );
}
