// Opens the adapter that an order names, and gathers the gaps of its session.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { keepCompiledIn } = require("./compiled.js");

/**
 * What launch.py writes.
 * @typedef {object} Order
 * @property {string} adapter The adapter's main module.
 * @property {string} maker Identifies the adapter and the indexer.
 * @property {import("./protocol").Job} job
 * @property {string} output
 * @property {string} gaps
 * @property {string} compiled The folder for compiled scripts, if there is one.
 * @property {number} threads How many may make documents at once.
 */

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
 * @param {import("./protocol").Session} session
 * @param {import("./protocol").Gap[]} others Those of documents that the session did not make.
 */
function allGaps(session, others) {
  const own = session.gaps();
  const all = [...own, ...others].filter(({ cause }) => cause === "skipped");
  // Two threads may each have made a document, in two waves.
  const skipped = [...new Map(all.map((gap) => [gap.summary, gap])).values()];
  skipped.sort((a, b) => (a.summary < b.summary ? -1 : 1));
  return [...own.filter(({ cause }) => cause !== "skipped"), ...skipped];
}

module.exports = { allGaps, jobOf, open };
