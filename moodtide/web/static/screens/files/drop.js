// Where files are dropped or chosen.

import { el } from "../../core/dom.js";
import { count } from "../../core/format.js";
import { emblem } from "../../parts/parts.js";
import { w } from "./words.js";

export function dropZone(megabytes, add) {
  const onchange = ({ target }) => {
    add([...target.files]);
    target.value = ""; // so that the same file can be chosen again
  };
  return el("label.drop", null,
    el("input.visually-hidden", { type: "file", multiple: true, onchange }),
    emblem("cloud-arrow-up"),
    el("span.lines", null,
      el("span.title", null, w.dropHere),
      el("span.note", null, w.formats(count(megabytes))),
      el("span.note", null, w.needs),
    ),
    el("span.btn.btn-primary", null, w.choose),
  );
}

/** Anywhere in the window, since a browser would leave the page for a file that misses the zone. */
export function takeDrops(element, add) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!element.isConnected || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      element.toggleAttribute("data-dragging", type === "dragover");
      if (type === "drop") add([...event.dataTransfer.files]);
    });
  }
}
