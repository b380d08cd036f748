// The server speaks English, and has stored much of what it says. This words it for the page.

import { t } from "./language.js";

const catalogues = new Map();

export async function loadMessages(language) {
  if (catalogues.has(language)) return;
  const reply = await fetch(`static/messages/${language}.json`).catch(() => null);
  if (reply?.ok) catalogues.set(language, Object.entries(await reply.json()).map(compiled));
}

function compiled([template, wording]) {
  const pieces = template.split("{}").map((piece) => piece.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  return { pattern: new RegExp(`^${pieces.join("(.*?)")}$`, "s"), wording };
}

/** A value may be a message itself. What the catalogue lacks stays as it is. */
export function worded(text) {
  for (const { pattern, wording } of catalogues.get(t.language) ?? []) {
    const [whole, ...values] = pattern.exec(text) ?? [];
    if (whole) return wording.replace(/\{(\d+)\}/g, (_, place) => worded(values[place]));
  }
  return text;
}
