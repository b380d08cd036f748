// The server speaks English, and has stored much of what it says. This words it for the page, from
// the catalogue in ../../messages/, whose README says how an entry is written.

import { t } from "./language.js";

const LONGEST = 10_000; // characters
const MOST_TRIES = 400; // stretches of one text that are looked up
// These break ties. A value seldom spans two sentences, but a name such as "No. of likes" does.
const [SPANNING, CUTTING] = [1, 2]; // for a value that spans them, and for cutting off an unknown one
const SLOT = /\{(\d+)(?::(\w+))?\}/g;
const TAKES = { number: /^[-+−]?\d[\d,.]*%?$/, word: /^\S+$/ };
// A value as Python quotes it. Nothing inside is taken for a part of the message.
const QUOTED = /(?<![^\s([=])(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(?!\w)/g;
const ALL_QUOTED = /^(['"])\0*\1(, (['"])\0*\3)*$/;
const BETWEEN_SENTENCES = /(?<=[.?]) +|\n */g;
const BETWEEN_ITEMS = /, and |, |; | or | and /g;
const CHINESE = {
  leadIn: "系统提示：", quotes: "“”",
  ".": "。", " ": "", ": ": "：", ", ": "、", "; ": "；", ", and ": "，以及", " or ": "或", " and ": "和",
};

const catalogues = new Map();

export async function loadMessages(language) {
  if (catalogues.has(language)) return;
  const reply = await fetch(`static/messages/${language}.json`).catch(() => null);
  if (reply?.ok) catalogues.set(language, Object.entries(await reply.json()).map(compiled));
}

/** A full stop is no part of an entry, since one message drops it or adds it when it quotes another. */
function compiled([message, wording]) {
  const pieces = message.replace(/\.$/, "").split("{}");
  return {
    pieces,
    size: pieces.join("").length,
    kinds: Object.fromEntries([...wording.matchAll(SLOT)].map(([, place, kind]) => [place, kind])),
    wording: message.endsWith(".") ? wording.replace(/[.。]$/, "") : wording,
  };
}

/** Runs of `{ text, role }`. The role is "wording", "code", "value", or "english" for what is unknown. */
export function wordedRuns(text) {
  const marks = t.language === "zh" ? CHINESE : {};
  const { known, runs } = new Reader(catalogues.get(t.language) ?? [], marks).read(text.trim());
  return !known && marks.leadIn && runs[0].role === "english" ? [run(marks.leadIn), ...runs] : runs;
}

const run = (text, role = "wording") => ({ text, role });
const plain = (text, role) => ({ known: 0, runs: [run(text, role)] });
const unknown = (text) => plain(text, /[a-z] [a-z]/i.test(text) ? "english" : "value");
const joined = (...readings) => ({
  known: readings.reduce((sum, { known }) => sum + known, 0),
  runs: readings.flatMap(({ runs }) => runs),
});

/** Reads one text. Of the ways to read it, the one that accounts for the most characters wins. */
class Reader {
  #tries = 0;
  #read = new Map();

  constructor(entries, marks) {
    Object.assign(this, { entries, marks });
  }

  read(text) {
    if (text.length > LONGEST) return unknown(text);
    if (!this.#read.has(text)) this.#read.set(text, best(unknown(text), this.#asSentences(text)));
    return this.#read.get(text);
  }

  *#asSentences(text) {
    yield this.#asOne(text);
    for (const { index, 0: gap } of masked(text).matchAll(BETWEEN_SENTENCES)) {
      if (this.#tries >= MOST_TRIES) return;
      const [first, rest] = [this.#asOne(text.slice(0, index)), this.read(text.slice(index + gap.length))];
      const { known, runs } = joined(first, first.known ? this.#mark(gap[0]) : plain(gap), rest);
      yield { known: known - (first.known && rest.known ? 0 : CUTTING), runs };
    }
  }

  #asOne(text) {
    if (this.#tries++ >= MOST_TRIES) return unknown(text);
    const bare = text.replace(/\.$/, "");
    const reading = best(unknown(text), this.#asEntries(bare, masked(bare)));
    const lacksStop = reading.known && bare !== text && !/[.。？?]$/.test(reading.runs.at(-1)?.text);
    return lacksStop ? joined(reading, this.#mark(".")) : reading;
  }

  *#asEntries(text, mask) {
    let opensAsEntry = false;
    for (const entry of this.entries) {
      const values = valuesIn(text, mask, entry);
      if (!values) continue;
      opensAsEntry ||= entry.pieces[0] !== "";
      yield this.#filled(entry, values);
    }
    // What stands before a colon is a file, a key, or a phrase such as "line 3".
    const colon = mask.indexOf(": ");
    if (opensAsEntry || colon < 0) return;
    const place = text.slice(0, colon);
    const before = place.includes(" ") ? this.#phrase(place) : plain(place, "value");
    // An entry may start with a key's last part, as "to: …" does for "alerts.routes[0].to: …".
    for (const start of [colon + 2, place.lastIndexOf(".") + 1].filter(Boolean)) {
      yield joined(before, this.#mark(": "), this.read(text.slice(start)));
    }
  }

  #filled({ size, kinds, wording }, values) {
    const readings = values.map((value, place) => this.#value(value, kinds[place]));
    const runs = wording.split("`").flatMap((part, index) => {
      if (index % 2) return run(part.replace(SLOT, (_, place) => values[place]), "code");
      return part.split(/\{(\d+)(?::\w+)?\}/).flatMap((piece, at) => (at % 2 ? (readings[piece]?.runs ?? []) : run(piece)));
    });
    const spanning = values.filter((value) => masked(value).search(BETWEEN_SENTENCES) >= 0);
    return { known: size + joined(...readings).known - SPANNING * spanning.length, runs: runs.filter(({ text }) => text) };
  }

  #value(text, kind) {
    if (ALL_QUOTED.test(masked(text))) return this.#list(text, (item) => this.#quoted(item));
    if (kind === "list") return this.#list(text, (item) => this.#phrase(item));
    return kind === "message" ? this.read(text) : plain(text, "value");
  }

  #quoted(text) {
    const [opening, closing] = this.marks.quotes ?? [text[0], text[0]];
    return { known: 2, runs: [run(opening), run(text.slice(1, -1), "value"), run(closing)] };
  }

  /** What may as well be a name. */
  #phrase(text) {
    return best(plain(text, "value"), [this.#asOne(text)]);
  }

  #list(text, readItem) {
    let start = 0;
    const leading = [...masked(text).matchAll(BETWEEN_ITEMS)].flatMap(({ index, 0: mark }) => {
      const item = text.slice(start, index);
      start = index + mark.length;
      return [readItem(item), this.#mark(mark)];
    });
    return joined(...leading, readItem(text.slice(start)));
  }

  #mark(english) {
    return plain(this.marks[english] ?? english);
  }
}

function best(found, readings) {
  for (const reading of readings) if (reading.known > found.known) found = reading;
  return found;
}

function masked(text) {
  return text.replace(QUOTED, (value) => value[0] + "\0".repeat(value.length - 2) + value[0]);
}

/** What stands between the entry's pieces, if the text fits it. It never backtracks. */
function valuesIn(text, mask, { pieces, size, kinds }) {
  if (pieces.length === 1) return text === pieces[0] && [];
  if (text.length < size || !text.startsWith(pieces[0]) || !text.endsWith(pieces.at(-1))) return null;
  const [values, end] = [[], text.length - pieces.at(-1).length];
  let start = pieces[0].length;
  for (const piece of pieces.slice(1, -1)) {
    let at = text.indexOf(piece, start);
    while (mask[at] === "\0") at = text.indexOf(piece, at + 1);
    if (at < 0 || at + piece.length > end) return null;
    values.push(text.slice(start, at));
    start = at + piece.length;
  }
  values.push(text.slice(start, end));
  return values.every((value, place) => TAKES[kinds[place]]?.test(masked(value)) ?? true) && values;
}
