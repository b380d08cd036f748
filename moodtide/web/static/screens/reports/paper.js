// Shows a report in a frame that runs no script, and is as tall as the report.

import { el } from "../../core/dom.js";
import { w } from "./words.js";

// With no scripts in it, sharing our origin only lets us measure it. Links open a tab of their own.
const SANDBOX = "allow-same-origin allow-popups allow-popups-to-escape-sandbox";

export function paper({ id, html }) {
  return el("iframe.paper", { "data-own": true, "data-key": id, title: w.preview, sandbox: SANDBOX, srcdoc: html, onload: fit });
}

function fit({ target: frame }) {
  const { body, documentElement } = frame.contentDocument;
  const resize = () => (frame.style.height = `${Math.ceil(body.getBoundingClientRect().height)}px`);
  documentElement.style.overflow = "hidden";
  body.style.background = "var(--card)";
  new ResizeObserver(() => requestAnimationFrame(resize)).observe(body);
  resize();
}

export function scrollToPart(frame, name) {
  const part = frame.contentDocument.getElementById(name);
  if (part) scrollBy({ top: frame.getBoundingClientRect().top + part.getBoundingClientRect().top });
}
