// Runs an adapter. protocol.d.ts says what an adapter is.
//
//   node harness.js ORDER.json   writes a whole index, and its gaps, where the order says.
//   node harness.js              stays warm, and answers requests until its input closes.
"use strict";

const events = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const v8 = require("node:v8");
const { Worker } = require("node:worker_threads");
const { makeBatch } = require("./batches.js");
const { saveCompiled } = require("./compiled.js");
const { numbersIn } = require("./documents.js");
const { allGaps, jobOf, open } = require("./sessions.js");
const { drain, untraced } = require("./trace.js");

/** Threads claim so many documents at a time, but for an adapter's own groups in a full run. */
const GROUP_SIZE = 8;
/** Each thread that takes a part of a project must load all of it. */
const LARGEST_UNCUT = 32;
/** A document that is made whole seldom takes less. */
const LEAST_PACE_MS = 50;

/** @typedef {import("./sessions.js").Order} Order */
/** @typedef {import("./protocol").Gap} Gap */

/**
 * What reindex/update/client.py sends, one on each line. Each gets one line of JSON in reply.
 * @typedef {{ do: "all", order: Order }
 *   | { do: "refresh", order: Order, changed: string[], added: string[], removed: string[], previous: string[] }
 *   | { do: "index", output: string, paths: string[], earlier: [string, import("./documents.js").Place][], keys: string }
 *   | { do: "finish", gaps: Gap[] }} Request
 */

/** @param {Order} order */
async function indexAll(order) {
  const session = open(order);
  const groups = session.groups?.() ?? inGroups(session.documents());
  const batch = {
    order,
    output: order.output,
    head: session.metadata(),
    groups,
    leastPace: LEAST_PACE_MS,
  };
  const { gaps } = await makeBatch(session, batch);
  fs.writeFileSync(order.gaps, JSON.stringify(allGaps(session, gaps)));
  return session;
}

/** One update, from its `refresh` to its `finish`. */
class Update {
  /** @type {Set<bigint>} The keys that it has found to have changed. */
  #changed = new Set();
  /** @type {Gap[]} Those that other threads have met. */
  #gaps = [];
  #order;
  #session;
  #untouched;

  /**
   * @param {Order} order
   * @param {import("./protocol").Session} session
   * @param {string[]} documents
   */
  constructor(order, session, documents) {
    this.#order = order;
    this.#session = session;
    this.#untouched = new Set(documents);
  }

  /** @param {Request & { do: "index" }} request */
  async index({ output, paths, earlier, keys }) {
    for (const key of numbersIn(Buffer.from(keys, "hex"))) this.#changed.add(key);
    for (const each of paths) this.#untouched.delete(each);
    const update = { earlier: new Map(earlier), changed: this.#changed };
    const due = new Set(paths);
    const own = this.#session.groups?.().map((group) => group.filter((each) => due.has(each)));
    const groups = (own ?? [paths]).flatMap(inGroups);
    const batch = { order: this.#order, output, groups, leastPace: 0, update };
    const { assumed, gaps } = await makeBatch(this.#session, batch);
    this.#gaps.push(...gaps);
    return assumed;
  }

  /** @param {Gap[]} oldGaps */
  gaps(oldGaps) {
    const kept = oldGaps.filter(({ paths }) => paths.every((each) => this.#untouched.has(each)));
    return allGaps(this.#session, [...kept, ...this.#gaps]);
  }
}

async function stayWarm() {
  // Replies have the real output to themselves. What the indexer prints goes to the log.
  const send = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  /** @type {import("./protocol").Session | undefined} */
  let session;
  /** @type {Update | undefined} */
  let update;

  /** @param {Request} request */
  async function answer(request) {
    if (request.do === "all") {
      session = await indexAll(request.order);
      return account();
    }
    if (request.do === "refresh") {
      const { order, changed, added, removed, previous } = request;
      session ??= open(order);
      const others = session.refresh(jobOf(order), changed, { added, removed });
      const documents = session.documents(previous);
      update = new Update(order, session, documents);
      return { others, documents };
    }
    if (!update) throw new Error("An update must start with a refresh.");
    if (request.do === "index") return update.index(request);
    return { gaps: update.gaps(request.gaps), ...account() };
  }

  // An ordinary exit would wait for the thread that is reading the input.
  process.on("exit", () => process.kill(process.pid, "SIGKILL"));
  process.on("uncaughtExceptionMonitor", (error) => fs.writeSync(2, `${error.stack ?? ""}\n`));
  const input = new Worker(path.join(__dirname, "input.js"), { env: {}, execArgv: [] });
  /** @type {AsyncIterable<unknown>} */
  const messages = events.on(input, "message");
  for await (const [line] of /** @type {AsyncIterable<[string]>} */ (messages))
    send(`${JSON.stringify(await answer(/** @type {Request} */ (parse(line))))}\n`);
}

/** @param {string[]} paths */
function inGroups(paths) {
  if (paths.length <= LARGEST_UNCUT) return paths.length ? [paths] : [];
  const length = Math.ceil(paths.length / GROUP_SIZE);
  return Array.from({ length }, (_, n) => paths.slice(n * GROUP_SIZE, (n + 1) * GROUP_SIZE));
}

/** Ends a piece of work. Returns what was read since the last account, and how much memory it holds. */
function account() {
  saveCompiled();
  return { trace: drain(), memory: process.memoryUsage.rss() };
}

/**
 * @param {string} text
 * @returns {unknown}
 */
function parse(text) {
  return JSON.parse(text);
}

// An indexer has thousands of warm functions. With less inlining they are optimised sooner, which
// takes a tenth off a run. A Node that lacks this flag would refuse it on its command line.
v8.setFlagsFromString("--max-inlined-bytecode-size-cumulative=150");

const orderFile = process.argv[2];
if (orderFile) {
  const text = untraced(() => fs.readFileSync(orderFile, "utf8"));
  void indexAll(/** @type {Order} */ (parse(text))).then(() => {
    saveCompiled();
    // An indexer may have left timers behind.
    process.exit(0);
  });
} else {
  void stayWarm();
}
