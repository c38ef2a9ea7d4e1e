// The adapter for scip-typescript. session.js is the place to start reading.
"use strict";

const { load } = require("./indexer.js");

/** @param {import("./types").Job} job */
function open(job) {
  load(job.indexer);
  // The other modules take the compiler from indexer.js as they load, so they come after it.
  const { Session } = require("./session.js");
  return new Session(job);
}

module.exports = { open };
