// Keeps V8's compiled form of an indexer's large scripts, which spares each start half a second.
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");
const { untraced } = require("./trace.js");

const CHECKSUM_BYTES = 20;

let folder = "";
/** @type {Map<string, vm.Script>} By the file that each is to be kept in. */
const unsaved = new Map();

/** @param {string} given With none, nothing is kept. */
function keepCompiledIn(given) {
  folder = given;
}

/**
 * Returns a script as a function of these parameters.
 * @param {string} source
 * @param {string} filename
 * @param {string[]} parameters
 */
function compile(source, filename, parameters) {
  const text = `(function (${parameters.join()}) {${source}\n})`;
  const file = path.join(folder, digest(process.version + process.arch + text).toString("hex"));
  const cachedData = folder ? untraced(() => read(file)) : undefined;
  const script = new vm.Script(text, { filename, ...(cachedData && { cachedData }) });
  if (folder && (!cachedData || script.cachedDataRejected)) unsaved.set(file, script);
  /** @type {unknown} */
  const made = script.runInThisContext();
  return /** @type {(...given: unknown[]) => void} */ (made);
}

/** V8 compiles a function at its first call, so this comes after the work. */
function saveCompiled() {
  for (const [file, script] of unsaved) untraced(() => write(file, script.createCachedData()));
  unsaved.clear();
}

/**
 * V8 trusts what it is given, so a checksum exposes a write that was cut short.
 * @param {string} file
 */
function read(file) {
  try {
    const content = fs.readFileSync(file);
    const data = content.subarray(CHECKSUM_BYTES);
    return digest(data).equals(content.subarray(0, CHECKSUM_BYTES)) ? data : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} file
 * @param {Buffer} data
 */
function write(file, data) {
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, Buffer.concat([digest(data), data]));
  } catch {
    // The next start compiles the script again.
  }
}

/** @param {string | Buffer} content */
function digest(content) {
  return createHash("sha1").update(content).digest();
}

module.exports = { compile, keepCompiledIn, saveCompiled };
