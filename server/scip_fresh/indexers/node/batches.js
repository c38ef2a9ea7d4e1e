// Makes a batch of documents: a whole index, or one wave of an update. If that looks like taking
// long, other threads make some of them.
"use strict";

const events = require("node:events");
const fs = require("node:fs");
const { pipeline } = require("node:stream/promises");
const threads = require("node:worker_threads");
const { earlierAt, makeDocument } = require("./documents.js");
const { open } = require("./sessions.js");
const { absorb, drain } = require("./trace.js");

const PROGRESS_INTERVAL_MS = 250;
/** A thread must load the indexer and the project first, which less work than this does not repay. */
const WORK_FOR_A_THREAD_MS = 10_000;
/** The pace of the documents is believed only after so long. */
const TRIAL_MS = 1000;
/** The same depth of code must exhaust any thread's stack, and this is the main thread's. */
const STACK_MEGABYTES = 1.15;
const [CLAIMED, CLAIMED_DOCUMENTS, MADE] = [0, 1, 2];

/** @typedef {import("./protocol").Session} Session */

/**
 * @typedef {object} Batch
 * @property {import("./sessions.js").Order} order
 * @property {string} output Gets `head`, the documents, and then their external symbols.
 * @property {Uint8Array} [head]
 * @property {string[][]} groups One thread makes each.
 * @property {number} leastPace How many milliseconds a document is taken to cost, at the least.
 * @property {{ earlier: Map<string, import("./documents.js").Place>, changed: Set<bigint> }} [update]
 */

/** @typedef {{ batch: Batch, queue: number[], counters: Int32Array }} Work What all threads share. */

/**
 * @typedef {object} Share What one thread has made.
 * @property {number} groups
 * @property {Map<string, Uint8Array>} externals
 * @property {Map<string, string>} assumed By document, the words of the keys in hexadecimal.
 */

/** @typedef {Share & { gaps: import("./protocol").Gap[], trace: ReturnType<typeof drain> }} Report */

/**
 * Returns what each document has assumed, and the gaps that other threads have met.
 * @param {Session} session
 * @param {Batch} batch
 */
async function makeBatch(session, batch) {
  const { groups, output } = batch;
  const size = (/** @type {number} */ position) => groups[position]?.length ?? 0;
  // A wave goes in its order, which keeps a project's documents together.
  const queue = [...groups.keys()].sort((a, b) => (batch.update ? 0 : size(b) - size(a)));
  const work = { batch, queue, counters: new Int32Array(new SharedArrayBuffer(12)) };
  const helpers = new Helpers(work);
  const own = makeShare(session, work, (path) => helpers.note(path));
  const reports = await helpers.finish(groups.length - own.groups);

  fs.writeFileSync(output, batch.head ?? "");
  for (const position of groups.keys()) {
    const part = partOf(batch, position);
    await pipeline(fs.createReadStream(part), fs.createWriteStream(output, { flags: "a" }));
    fs.unlinkSync(part);
  }
  for (const { trace } of reports) absorb(trace);
  const shares = [...reports, own];
  const externals = [...new Map(shares.flatMap((share) => [...share.externals]))];
  externals.sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  fs.appendFileSync(output, Buffer.concat(externals.map(([, symbol]) => symbol)));
  return {
    assumed: Object.fromEntries(shares.flatMap((share) => [...share.assumed])),
    gaps: reports.flatMap((report) => report.gaps),
  };
}

/** Follows the main thread's work, to report on it and to start other threads. */
class Helpers {
  #work;
  #total;
  #reportedAt = -Infinity;
  /** @type {number[]} When each of the main thread's documents was begun. */
  #begun = [];
  /** @type {Map<Promise<unknown[]>, import("node:worker_threads").Worker>} */
  #started = new Map();

  /** @param {Work} work */
  constructor(work) {
    this.#work = work;
    this.#total = work.batch.groups.flat().length;
  }

  /** @param {string} path The document that is about to be made. */
  note(path) {
    const { batch, counters } = this.#work;
    const now = performance.now();
    this.#begun.push(now);
    if (now - this.#reportedAt < PROGRESS_INTERVAL_MS) return;
    this.#reportedAt = now;
    console.log(`${Atomics.load(counters, MADE) + 1}/${this.#total} ${path}`);
    // The first document also pays for loading the project.
    const elapsed = now - (this.#begun[1] ?? now);
    const pace = elapsed < TRIAL_MS ? 0 : elapsed / (this.#begun.length - 2);
    const unclaimed = this.#total - Atomics.load(counters, CLAIMED_DOCUMENTS);
    const worthwhile = (Math.max(pace, batch.leastPace) * unclaimed) / WORK_FOR_A_THREAD_MS;
    const spareGroups = batch.groups.length - Atomics.load(counters, CLAIMED);
    const wanted = Math.min(batch.order.threads - 1, worthwhile, spareGroups);
    while (this.#started.size + 1 <= wanted) this.#start();
  }

  /**
   * Waits for the threads that make the other groups, and ends those that came too late for any.
   * @param {number} groups
   */
  async finish(groups) {
    /** @type {Report[]} */
    const reports = [];
    const pending = new Set(this.#started.keys());
    for (let left = groups; left > 0;) {
      const arrivals = [...pending].map(async (each) => ({ each, message: await each }));
      const { each, message } = await Promise.race(arrivals);
      const report = /** @type {Report} */ (message[0]);
      pending.delete(each);
      reports.push(report);
      left -= report.groups;
    }
    await Promise.all([...this.#started.values()].map((thread) => thread.terminate()));
    return reports;
  }

  #start() {
    const resourceLimits = { stackSizeMb: STACK_MEGABYTES };
    const options = { workerData: this.#work, resourceLimits, execArgv: [] };
    const thread = new threads.Worker(__filename, options);
    this.#started.set(events.once(thread, "message"), thread);
  }
}

/**
 * Makes the groups that no other thread has claimed.
 * @param {Session} session
 * @param {Work} work
 * @param {(path: string) => void} [beforeEach]
 */
function makeShare(session, { batch, queue, counters }, beforeEach) {
  const { order, groups, update } = batch;
  /** @type {Share} */
  const share = { groups: 0, externals: new Map(), assumed: new Map() };
  for (let position; (position = queue[Atomics.add(counters, CLAIMED, 1)]) !== undefined;) {
    const group = groups[position] ?? [];
    Atomics.add(counters, CLAIMED_DOCUMENTS, group.length);
    if (!update) session.startGroup?.();
    const part = fs.openSync(partOf(batch, position), "w");
    for (const path of group) {
      beforeEach?.(path);
      const place = update?.earlier.get(path);
      const earlier = update && place && earlierAt(place, update.changed);
      const made = makeDocument(session, path, order.maker, earlier);
      fs.writeFileSync(part, made.document);
      for (const [name, symbol] of made.externals) share.externals.set(name, symbol);
      share.assumed.set(path, made.assumed.toString("hex"));
      Atomics.add(counters, MADE, 1);
    }
    fs.closeSync(part);
    share.groups++;
  }
  return share;
}

/**
 * @param {Batch} batch
 * @param {number} position
 */
function partOf({ output }, position) {
  return `${output}.group${position}`;
}

if (!threads.isMainThread) {
  /** @type {unknown} */
  const given = threads.workerData;
  const work = /** @type {Work} */ (given);
  const session = open(work.batch.order);
  const share = makeShare(session, work);
  threads.parentPort?.postMessage({ ...share, gaps: session.gaps(), trace: drain() });
}

module.exports = { makeBatch };
