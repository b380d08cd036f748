// Asks the server. A query's reply is kept until the results change. Panels that ask the same share it.

import { queryString } from "./address.js";
import { onKey, storedToken } from "./token.js";

const MOST_KEPT = 100;
const PATIENCE = 120_000;
const POLL_PATIENCE = 20_000;
// While results keep changing, a query rests this many times as long as it took.
const REST = 5;
const LONGEST_REST = 30_000;
// These are worked out on each request, and should hold still while they are read.
const SLOW_TO_CHANGE = /^(event|viewpoints|explore\/facets)\?/;
// A worker that dies changes no result, so only the clock can bring that news.
const STATUS_LIFE = 60_000;

const LULL = 20;
const LONGEST_WAIT_FOR_A_LULL = 2000;

const kept = new Map();
let unanswered = 0;
let lulls = Promise.resolve();
let current = {};
let listener;

export class ApiError extends Error {
  /** `status` is 0 where the server did not answer. */
  constructor(status, message) {
    super(message);
    this.status = status;
    this.mayPass = status !== 400; // so that asking again is of use
  }
}

export function authorization(token = storedToken()) {
  return token ? { Authorization: `Bearer ${token}` } : {};
}

/** Gives the reply's JSON, or its file as `{ name, blob }`. */
async function request(path, patience, { headers, signal, ...options } = {}) {
  unanswered++;
  const reply = await fetch(path, {
    ...options,
    headers: { ...authorization(), ...headers },
    signal: AbortSignal.any([AbortSignal.timeout(patience), signal].filter(Boolean)),
    cache: "no-store",
  }).catch(() => null);
  unanswered--;
  const [, name] = /filename\*=UTF-8''(.*)/.exec(reply?.headers.get("Content-Disposition")) ?? [];
  const body = await (name ? reply.blob() : reply?.json())?.catch(() => null);
  if (reply?.ok && body) return name ? { name: decodeURIComponent(name), blob: body } : body;
  if (!reply || reply.ok) throw new ApiError(0, "");
  throw new ApiError(reply.status, body?.error ?? `HTTP ${reply.status}`);
}

/** Await it before dear work that is not wanted first. Those who wait go on one at a time. */
export function lull() {
  const until = Date.now() + LONGEST_WAIT_FOR_A_LULL;
  lulls = lulls.then(async () => {
    do await new Promise((then) => setTimeout(then, LULL));
    while (unanswered && Date.now() < until);
  });
  return lulls;
}

/** Makes one of a screen's calls, such as "watches/save". Its reply is not kept. */
export function call(name, form = {}, options = {}) {
  const headers = { "Content-Type": "application/json", ...options.headers };
  return request(`workbench/${name}`, PATIENCE, { method: "POST", body: JSON.stringify(form), ...options, headers });
}

/** A call after which the page shows the project as it then is. */
export async function change(name, form) {
  const reply = await call(name, form);
  await changed();
  return reply;
}

export function changed() {
  kept.clear();
  return listener();
}

/** `poll` is called after each change, and after each new key. */
export function onChange(poll) {
  listener = poll;
  onKey(changed);
}

export async function askRights(token = storedToken()) {
  return Boolean(token) && (await call("rights", {}, { headers: authorization(token) })).may_change;
}

export function ask(name, parameters) {
  const path = parameters ? name + queryString(parameters) : name;
  return keep(path, () => request(`api/v1/${path}`, PATIENCE));
}

/** A call that only reads results, whose reply is kept as a query's is. */
export function askCall(name, form) {
  return keep(`${name}?${JSON.stringify(form)}`, () => call(name, form));
}

function keep(path, send) {
  const entry = kept.get(path) ?? begin(path, send);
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
  const project = await request("api/v1/project", POLL_PATIENCE);
  project.mayChange = await askRights();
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

function begin(path, send) {
  const began = Date.now();
  const entry = { stamp: stampOf(path), restsUntil: Infinity };
  entry.reply = send();
  const rest = () => (SLOW_TO_CHANGE.test(path) ? LONGEST_REST : Math.min(REST * (Date.now() - began), LONGEST_REST));
  entry.reply
    .catch((error) => (entry.worthRetrying = error.mayPass))
    .then(() => (entry.restsUntil = Date.now() + rest()));
  return entry;
}
