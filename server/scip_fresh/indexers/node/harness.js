// Runs an adapter. protocol.d.ts says what an adapter is.
//
//   node harness.js ORDER.json   writes a whole index, and its gaps, where the order says.
//   node harness.js              stays warm, and answers requests until its input closes.
"use strict";

const events = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { saveCompiled } = require("./compiled.js");
const { earlierOf, makeDocument, numbersIn } = require("./documents.js");
const { allGaps, jobOf, open } = require("./sessions.js");
const { drain, untraced } = require("./trace.js");
const { indexAll } = require("./whole.js");

/** @typedef {import("./sessions.js").Order} Order */

/**
 * What reindex/update/client.py sends, one on each line.
 * @typedef {{ do: "all", order: Order }
 *   | { do: "refresh", order: Order, changed: string[], added: string[], removed: string[], previous: string[] }
 *   | { do: "note", keys: string }
 *   | { do: "index", path: string, earlier: [file: string, start: number, end: number] | null }
 *   | { do: "finish", gaps: import("./protocol").Gap[] }} Request
 */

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
   * @returns {Promise<unknown[]>}
   */
  async function answer(request) {
    if (request.do === "all") {
      current = { order: request.order, session: await indexAll(request.order) };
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
    for (const reply of await answer(/** @type {Request} */ (parse(line)))) {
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
