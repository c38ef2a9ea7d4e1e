// Reads the warm harness's input in a thread of its own, so that the end of that input stops the
// process at once, even in the middle of a long piece of indexing.
"use strict";

const fs = require("node:fs");
const readline = require("node:readline");
const { parentPort } = require("node:worker_threads");

const stop = () => process.kill(process.pid, "SIGKILL");

readline
  .createInterface({ input: fs.createReadStream("", { fd: 0 }) })
  .on("line", (line) => parentPort?.postMessage(line))
  .on("error", stop)
  .on("close", stop);
