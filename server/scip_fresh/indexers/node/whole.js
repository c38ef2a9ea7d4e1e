// Writes a whole index. Where its documents fall into groups, other threads make some of those.
"use strict";

const events = require("node:events");
const fs = require("node:fs");
const { pipeline } = require("node:stream/promises");
const threads = require("node:worker_threads");
const { makeDocument } = require("./documents.js");
const { allGaps, open } = require("./sessions.js");
const { absorb, drain } = require("./trace.js");

const PROGRESS_INTERVAL_MS = 250;
/** A thread must load the indexer and the project first, which fewer documents do not repay. */
const DOCUMENTS_FOR_A_THREAD = 60;
/** The same depth of code must exhaust any thread's stack, and this is the main thread's. */
const STACK_MEGABYTES = 1.15;
const [CLAIMED, MADE] = [0, 1];

/** @typedef {import("./sessions.js").Order} Order */
/** @typedef {import("./protocol").Session} Session */

/**
 * @typedef {object} Work What all threads share.
 * @property {Order} order
 * @property {string[][]} groups
 * @property {number[]} queue The positions of the groups, the largest first.
 * @property {Int32Array} counters
 */

/**
 * @typedef {object} Share What another thread hands back.
 * @property {Map<string, Uint8Array>} externals
 * @property {import("./protocol").Gap[]} gaps
 * @property {ReturnType<typeof drain>} trace
 */

/** @param {Order} order */
async function indexAll(order) {
  const session = open(order);
  const groups = session.groups?.() ?? [session.documents()];
  const size = (/** @type {number} */ position) => groups[position]?.length ?? 0;
  const queue = [...groups.keys()].sort((a, b) => size(b) - size(a));
  const counters = new Int32Array(new SharedArrayBuffer(8));
  /** @type {Work} */
  const work = { order, groups, queue, counters };
  const spare = queue.slice(1).reduce((sum, position) => sum + size(position), 0);
  const wanted = Math.min(order.threads, groups.length, 1 + spare / DOCUMENTS_FOR_A_THREAD);
  const helpers = Array.from({ length: wanted - 1 }, () => startThread(work));
  const externals = makeGroups(session, work);
  const shares = await Promise.all(helpers);

  fs.writeFileSync(order.output, session.metadata());
  for (const position of groups.keys()) {
    const part = partOf(order, position);
    await pipeline(fs.createReadStream(part), fs.createWriteStream(order.output, { flags: "a" }));
    fs.unlinkSync(part);
  }
  for (const share of shares) absorb(share.trace);
  const all = new Map([...shares.flatMap((share) => [...share.externals]), ...externals]);
  const sorted = [...all].sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  fs.appendFileSync(order.output, Buffer.concat(sorted.map(([, symbol]) => symbol)));
  const gaps = shares.flatMap((share) => share.gaps);
  fs.writeFileSync(order.gaps, JSON.stringify(allGaps(session, gaps)));
  return session;
}

/**
 * Makes the groups that no other thread has claimed. Returns their external symbols.
 * @param {Session} session
 * @param {Work} work
 */
function makeGroups(session, { order, groups, queue, counters }) {
  /** @type {Map<string, Uint8Array>} */
  const externals = new Map();
  const total = groups.flat().length;
  let reportedAt = -Infinity;
  for (let position; (position = queue[Atomics.add(counters, CLAIMED, 1)]) !== undefined;) {
    const part = fs.openSync(partOf(order, position), "w");
    for (const document of groups[position] ?? []) {
      const done = Atomics.add(counters, MADE, 1);
      if (threads.isMainThread && performance.now() - reportedAt >= PROGRESS_INTERVAL_MS) {
        reportedAt = performance.now();
        console.log(`${done + 1}/${total} ${document}`);
      }
      const made = makeDocument(session, document, order.maker);
      fs.writeFileSync(part, made.document);
      for (const [name, symbol] of made.externals)
        if (!externals.has(name)) externals.set(name, symbol);
    }
    fs.closeSync(part);
  }
  return externals;
}

/**
 * @param {Order} order
 * @param {number} position
 */
function partOf({ output }, position) {
  return `${output}.group${position}`;
}

/** @param {Work} work */
async function startThread(work) {
  const resourceLimits = { stackSizeMb: STACK_MEGABYTES };
  const thread = new threads.Worker(__filename, { workerData: work, resourceLimits, execArgv: [] });
  /** @type {unknown[]} */
  const message = await events.once(thread, "message");
  return /** @type {Share} */ (message[0]);
}

if (!threads.isMainThread) {
  /** @type {unknown} */
  const given = threads.workerData;
  const work = /** @type {Work} */ (given);
  const session = open(work.order);
  const externals = makeGroups(session, work);
  threads.parentPort?.postMessage({ externals, gaps: session.gaps(), trace: drain() });
}

module.exports = { indexAll };
