// Runs an adapter. protocol.d.ts says what an adapter is.
//
//   node harness.js ORDER.json   writes a whole index, and its gaps, where the order says.
//   node harness.js              stays warm, and answers requests until its input closes.
"use strict";

const events = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { keepCompiledIn, saveCompiled } = require("./compiled.js");
const { earlierOf, makeDocument, numbersIn } = require("./documents.js");
const { drain, untraced } = require("./trace.js");

const PROGRESS_INTERVAL_MS = 250;

/**
 * What launch.py writes.
 * @typedef {object} Order
 * @property {string} adapter The adapter's main module.
 * @property {string} maker Identifies the adapter and the indexer.
 * @property {import("./protocol").Job} job
 * @property {string} output
 * @property {string} gaps
 * @property {string} compiled The folder for compiled scripts, if there is one.
 */

/**
 * What reindex/update/client.py sends, one on each line.
 * @typedef {{ do: "all", order: Order }
 *   | { do: "refresh", order: Order, changed: string[], added: string[], removed: string[], previous: string[] }
 *   | { do: "note", keys: string }
 *   | { do: "index", path: string, earlier: [file: string, start: number, end: number] | null }
 *   | { do: "finish", gaps: import("./protocol").Gap[] }} Request
 */

/** @param {Order} order */
function indexAll(order) {
  const session = open(order);
  const output = fs.openSync(order.output, "w");
  fs.writeFileSync(output, session.metadata());
  /** @type {Map<string, Buffer>} */
  const externals = new Map();
  const documents = session.documents();
  let reportedAt = -Infinity;
  documents.forEach((document, done) => {
    if (performance.now() - reportedAt >= PROGRESS_INTERVAL_MS) {
      reportedAt = performance.now();
      console.log(`${done + 1}/${documents.length} ${document}`);
    }
    const made = makeDocument(session, document, order.maker);
    fs.writeFileSync(output, made.document);
    for (const [name, symbol] of made.externals) {
      if (!externals.has(name)) externals.set(name, symbol);
    }
  });
  const sorted = [...externals].sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  fs.writeFileSync(output, Buffer.concat(sorted.map(([, symbol]) => symbol)));
  fs.closeSync(output);
  fs.writeFileSync(order.gaps, JSON.stringify(allGaps(session, [])));
  saveCompiled();
  return session;
}

/**
 * @param {import("./protocol").Session} session
 * @param {import("./protocol").Gap[]} others Those of documents that the session did not make.
 */
function allGaps(session, others) {
  const own = session.gaps();
  const skipped = [...own, ...others].filter(({ cause }) => cause === "skipped");
  skipped.sort((a, b) => (a.summary < b.summary ? -1 : 1));
  return [...own.filter(({ cause }) => cause !== "skipped"), ...skipped];
}

async function stayWarm() {
  // Replies have the real output to themselves. What the indexer prints goes to the log.
  const send = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  /** @type {{ order: Order, session: import("./protocol").Session } | undefined} */
  let current;
  /** @type {Set<bigint>} The keys that this update has found to have changed. */
  const changedKeys = new Set();
  /** @type {Set<string>} The documents that this update has not made. */
  let untouched = new Set();

  /**
   * Returns the replies, each of which is a JSON value or bytes.
   * @param {Request} request
   * @returns {unknown[]}
   */
  function answer(request) {
    if (request.do === "all") {
      current = { order: request.order, session: indexAll(request.order) };
      return [account()];
    }
    if (request.do === "refresh") {
      const { order, changed, added, removed, previous } = request;
      const session = current?.session ?? open(order);
      current = { order, session };
      changedKeys.clear();
      const others = session.refresh(jobOf(order), changed, { added, removed });
      untouched = new Set(session.documents(previous));
      return [{ others, documents: [...untouched] }];
    }
    if (!current) throw new Error("The first request must be a refresh.");
    if (request.do === "note") {
      for (const key of numbersIn(Buffer.from(request.keys, "hex"))) changedKeys.add(key);
      return [];
    }
    if (request.do === "index") {
      untouched.delete(request.path);
      const earlier = request.earlier
        ? earlierOf(readPiece(...request.earlier), changedKeys)
        : undefined;
      const made = makeDocument(current.session, request.path, current.order.maker, earlier);
      return [Buffer.concat([made.document, ...made.externals.values()]), made.assumed];
    }
    saveCompiled();
    const kept = request.gaps.filter(({ paths }) => paths.every((each) => untouched.has(each)));
    return [{ gaps: allGaps(current.session, kept), ...account() }];
  }

  // An ordinary exit would wait for the thread that is reading the input.
  process.on("exit", () => process.kill(process.pid, "SIGKILL"));
  process.on("uncaughtExceptionMonitor", (error) => fs.writeSync(2, `${error.stack ?? ""}\n`));
  const { Worker } = require("node:worker_threads");
  const input = new Worker(path.join(__dirname, "input.js"), { env: {}, execArgv: [] });
  /** @type {AsyncIterable<unknown>} */
  const messages = events.on(input, "message");
  for await (const [line] of /** @type {AsyncIterable<[string]>} */ (messages)) {
    for (const reply of answer(/** @type {Request} */ (parse(line)))) {
      const bytes = Buffer.isBuffer(reply) ? reply : Buffer.from(JSON.stringify(reply));
      // A large reply would otherwise wait in memory until the last request had been answered.
      await new Promise((done) =>
        send(Buffer.concat([Buffer.from(`${bytes.length}\n`), bytes]), done),
      );
    }
  }
}

/**
 * @param {string} file
 * @param {number} start
 * @param {number} end
 */
function readPiece(file, start, end) {
  const piece = Buffer.alloc(end - start);
  const descriptor = untraced(() => fs.openSync(file, "r"));
  fs.readSync(descriptor, piece, { position: start });
  fs.closeSync(descriptor);
  return piece;
}

/** Returns what the process has read since the last account, and how much memory it holds. */
function account() {
  return { trace: drain(), memory: process.memoryUsage.rss() };
}

/** @param {Order} order */
function open(order) {
  keepCompiledIn(order.compiled);
  /** @type {unknown} */
  const adapter = require(order.adapter);
  return /** @type {import("./protocol").Adapter} */ (adapter).open(jobOf(order));
}

/**
 * Under npx the order has only the package's name, and npx puts the package's programs on PATH.
 * @param {Order} order
 */
function jobOf({ job }) {
  if (path.isAbsolute(job.indexer)) return job;
  for (const programs of (process.env.PATH ?? "").split(path.delimiter)) {
    const indexer = path.join(programs, "..", job.indexer);
    if (path.basename(programs) === ".bin" && fs.existsSync(indexer)) return { ...job, indexer };
  }
  throw new Error(`npx did not provide ${job.indexer}.`);
}

/**
 * @param {string} text
 * @returns {unknown}
 */
function parse(text) {
  return JSON.parse(text);
}

const orderFile = process.argv[2];
if (orderFile) {
  indexAll(/** @type {Order} */ (parse(fs.readFileSync(orderFile, "utf8"))));
  // An indexer may have left timers behind.
  process.exit(0);
} else {
  void stayWarm();
}
