// Asks /api/v1, and keeps each reply until the results change. Panels that ask the same share it.

import { queryString } from "./address.js";
import { storedToken } from "./token.js";

const MOST_KEPT = 100;
const PATIENCE = 120_000;
const POLL_PATIENCE = 20_000;
// While results keep changing, a query rests this many times as long as it took.
const REST = 5;
const LONGEST_REST = 30_000;
// These are worked out on each request, and their wording should hold still while it is read.
const SLOW_TO_CHANGE = /^(event|viewpoints)\?/;
// A worker that dies changes no result, so only the clock can bring that news.
const STATUS_LIFE = 60_000;

const kept = new Map();
let current = {};

export class ApiError extends Error {
  /** `status` is 0 where the server did not answer. */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function request(path, patience) {
  const token = storedToken();
  const reply = await fetch(`api/v1/${path}`, {
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal: AbortSignal.timeout(patience),
    cache: "no-store",
  }).catch(() => null);
  const body = await reply?.json().catch(() => null);
  if (reply?.ok && body) return body;
  if (!reply || reply.ok) throw new ApiError(0, "");
  throw new ApiError(reply.status, body?.error ?? `HTTP ${reply.status}`);
}

export function ask(name, parameters) {
  const path = parameters ? name + queryString(parameters) : name;
  const entry = kept.get(path) ?? begin(path);
  kept.delete(path);
  kept.set(path, entry);
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value);
  return entry.reply;
}

export async function rows(name, parameters) {
  return (await ask(name, parameters)).rows;
}

export function forget(name) {
  for (const path of kept.keys()) if (path.startsWith(`${name}?`)) kept.delete(path);
}

/** The project as it is now. Forgets the replies that it has made stale. */
export async function pollProject() {
  const project = await request("project", POLL_PATIENCE);
  if (project.generation !== current.generation) kept.clear();
  current = project;
  for (const [path, entry] of kept) {
    const expired = path === "status" && Date.now() > entry.restsUntil + STATUS_LIFE;
    const changed = entry.stamp !== stampOf(path) && Date.now() >= entry.restsUntil;
    if (entry.worthRetrying || expired || changed) kept.delete(path);
  }
  return project;
}

/** A crawl reports every few seconds, which changes no result. */
function stampOf(path) {
  return /^(status|gaps)\b/.test(path) ? current.stamp : current.results_stamp;
}

function begin(path) {
  const began = Date.now();
  const entry = { stamp: stampOf(path), restsUntil: Infinity };
  entry.reply = request(path, PATIENCE);
  const rest = () => (SLOW_TO_CHANGE.test(path) ? LONGEST_REST : Math.min(REST * (Date.now() - began), LONGEST_REST));
  entry.reply
    .catch((error) => (entry.worthRetrying = error.status !== 400))
    .then(() => (entry.restsUntil = Date.now() + rest()));
  return entry;
}
