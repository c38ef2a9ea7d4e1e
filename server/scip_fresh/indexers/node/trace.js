// Records what an indexer reads, looks for and lists: those are the inputs of its index.
// It is preloaded into every Node process of a run, and does nothing in any but an indexer.
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { getEnvironmentData, isMainThread, setEnvironmentData } = require("node:worker_threads");

// These two end a key, and must match files/manifests.py.
const TYPE = "\0type";
const NAMES = "\0names";
const INDEXER = /[\\/](scip-(?:typescript|python))[\\/](?:dist[\\/]src[\\/]main|index)\.js$/;

/** @typedef {(...args: unknown[]) => unknown} Call */

const real = { ...fs };
/** @type {Map<string, string>} */
const read = new Map();
/** @type {Map<string, Set<string>>} The keys, as JSON, of each file that was only ever parsed. */
const keys = new Map();
/** @type {Set<string>} */
const whole = new Set();
/** @type {Map<string, string>} */
const kinds = new Map();
/** @type {Map<string, [string, readonly string[], boolean, string[]]>} */
const listed = new Map();
/** @type {Set<string>} What the process wrote itself is no input. */
const written = new Set();
/** @type {{file: string, text: string} | undefined} A JSON file that may be about to be parsed. */
let unparsed;
let recording = true;
/** @type {readonly string[]} With none, any source of the language matters in a listing. */
let endings = [];
const tool = toolOfThisProcess();
// An adapter's threads are traced too, and cannot see which script the process runs.
setEnvironmentData(__filename, tool);

/**
 * Runs something whose result cannot change the index, so that it adds no input.
 * @template T
 * @param {() => T} action
 */
function untraced(action) {
  const before = recording;
  recording = false;
  try {
    return action();
  } finally {
    recording = before;
  }
}

/**
 * Runs something whose listings are searched only for names that end in these ways.
 * @template T
 * @param {readonly string[]} wanted
 * @param {() => T} action
 */
function only(wanted, action) {
  const before = endings;
  endings = wanted;
  try {
    return action();
  } finally {
    endings = before;
  }
}

/**
 * Returns the names in a folder that end in these ways. Only they become inputs.
 * @param {string} folder
 * @param {readonly string[]} wanted
 */
function namesEnding(folder, wanted) {
  const all = real.readdirSync(folder);
  const names = all.filter((name) => wanted.some((ending) => name.endsWith(ending)));
  const key = [folder, "", ...wanted].join("\0");
  if (recording && !listed.has(key)) listed.set(key, [folder, wanted, false, names]);
  return names;
}

/** Returns what was seen since the last call. */
function drain() {
  settle();
  kinds.delete(process.argv[1] ?? "");
  for (const file of written) for (const seen of [read, kinds]) seen.delete(file);
  const parsed = [...keys].filter(([file]) => !whole.has(file));
  const trace = {
    tool,
    read: Object.fromEntries(read),
    keys: Object.fromEntries(parsed.map(([file, used]) => [file, [...used]])),
    kinds: Object.fromEntries(kinds),
    listed: [...listed.values()],
    code: Object.keys(require.cache),
  };
  for (const seen of [read, keys, whole, kinds, listed]) seen.clear();
  return trace;
}

/**
 * Takes in what another thread of this process saw.
 * @param {ReturnType<typeof drain>} trace
 */
function absorb(trace) {
  for (const [file, digest] of Object.entries(trace.read)) {
    noteDigest(file, digest);
    if (!(file in trace.keys)) whole.add(file);
  }
  for (const [file, used] of Object.entries(trace.keys))
    keys.set(file, new Set([...(keys.get(file) ?? []), ...used]));
  for (const [file, kind] of Object.entries(trace.kinds))
    if (!kinds.has(file)) kinds.set(file, kind);
  for (const listing of trace.listed) listed.set(JSON.stringify(listing), listing);
}

/**
 * @param {string} file
 * @param {string} digest
 */
function noteDigest(file, digest) {
  read.set(file, (read.get(file) ?? digest) === digest ? digest : "unproven");
}

function toolOfThisProcess() {
  const script = process.argv[1];
  if (!isMainThread) return getEnvironmentData(__filename) === "adapter" ? "adapter" : "";
  if (!script || !real.existsSync(script)) return "";
  const main = real.realpathSync(script);
  return path.dirname(main) === __dirname ? "adapter" : (INDEXER.exec(main)?.[1] ?? "");
}

/**
 * Has `note` called in place of a function of `fs` that is given a path.
 * @param {object} owner
 * @param {string} name
 * @param {(file: string, call: Call, args: unknown[]) => unknown} note
 */
function wrap(owner, name, note) {
  const functions = /** @type {Record<string, Call>} */ (owner);
  const call = /** @type {Call} */ (functions[name]);
  /** @type {Call} */
  const wrapper = (...args) => {
    const given = args[0] instanceof URL ? fileURLToPath(args[0]) : args[0];
    if (!recording || typeof given !== "string" || given.includes("\0")) return call(...args);
    return untraced(() => note(path.resolve(given), call, args));
  };
  functions[name] = Object.assign(wrapper, call);
}

/** @param {string} file */
function noteKind(file) {
  if (kinds.has(file)) return;
  try {
    const status = real.statSync(file, { throwIfNoEntry: false });
    kinds.set(file, !status ? "" : status.isDirectory() ? "folder" : "file");
  } catch {
    kinds.set(file, "");
  }
}

/**
 * The digest is taken from the very bytes that the indexer gets, and is git's id for them.
 * @param {string} file
 */
function noteContent(file) {
  noteKind(file);
  const content = real.readFileSync(file);
  const digest = createHash("sha1")
    .update(`blob ${content.length}\0`)
    .update(content)
    .digest("hex");
  noteDigest(file, digest);
  settle();
  if (file.endsWith(".json")) unparsed = { file, text: content.toString() };
  else whole.add(file);
  return content;
}

/** A JSON file that was not parsed straight after its reading was used as text. */
function settle() {
  if (unparsed) whole.add(unparsed.file);
  unparsed = undefined;
}

/**
 * Returns a parsed object that notes which of its keys are used.
 * @param {Record<string, unknown>} table
 * @param {string} file
 * @param {string[]} above
 * @returns {Record<string, unknown>}
 */
function watched(table, file, above) {
  /** @param {(string | symbol)[]} key */
  const note = (...key) => {
    if (!recording || key.some((part) => typeof part !== "string")) return;
    keys.set(file, (keys.get(file) ?? new Set()).add(JSON.stringify([...above, ...key])));
  };
  note(TYPE);
  return new Proxy(table, {
    get(_, name) {
      /** @type {unknown} */
      const value = Reflect.get(table, name);
      if (isTable(value) && typeof name === "string") return watched(value, file, [...above, name]);
      note(name);
      return value;
    },
    has: (_, name) => (note(name, TYPE), Reflect.has(table, name)),
    ownKeys: () => (note(NAMES), Reflect.ownKeys(table)),
    getOwnPropertyDescriptor: (_, name) => (
      note(name, TYPE),
      Reflect.getOwnPropertyDescriptor(table, name)
    ),
  });
}

/** @type {(value: unknown) => value is Record<string, unknown>} */
const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

function watchFiles() {
  /** @type {Parameters<typeof wrap>[2]} */
  const probe = (file, call, args) => (noteKind(file), call(...args));
  wrap(fs.realpathSync, "native", probe);
  for (const name of ["stat", "lstat", "exists", "access", "realpath", "readlink"]) {
    wrap(fs, `${name}Sync`, probe);
  }
  for (const name of ["writeFile", "appendFile", "mkdir"]) {
    wrap(fs, `${name}Sync`, (file, call, args) => (written.add(file), call(...args)));
  }
  wrap(fs, "mkdtempSync", (_, call, args) => {
    const made = call(...args);
    written.add(path.resolve(String(made)));
    return made;
  });
  wrap(fs, "readFileSync", (file, _, [, options]) => {
    const encoding = isTable(options) ? options["encoding"] : options;
    const content = noteContent(file);
    return encoding ? content.toString(/** @type {BufferEncoding} */ (encoding)) : content;
  });
  wrap(fs, "openSync", (file, call, args) => {
    if (args[1] && args[1] !== "r") written.add(file);
    else if ((noteKind(file), kinds.get(file) === "file")) noteContent(file);
    return call(...args);
  });
  wrap(fs, "readdirSync", (file, call, args) => {
    noteKind(file);
    const entries = /** @type {(string | fs.Dirent)[]} */ (call(...args));
    const names = entries.map((entry) => (typeof entry === "string" ? entry : entry.name));
    const key = [file, ...endings].join("\0");
    if (!listed.has(key)) listed.set(key, [file, endings, true, names]);
    return entries;
  });
}

function watchJson() {
  const parse = JSON.parse;
  JSON.parse = (text, reviver) => {
    /** @type {unknown} */
    const value = parse(text, reviver);
    const source = unparsed;
    if (!source || !recording || reviver || !isTable(value)) return value;
    if (source.text !== text && source.text !== `\ufeff${text}`) return value;
    unparsed = undefined;
    return watched(value, source.file, []);
  };
}

const folder = process.env["SCIP_FRESH_TRACE"];
if (folder && tool) {
  watchFiles();
  watchJson();
  process.on("exit", () => {
    recording = false;
    if (!isMainThread || !real.existsSync(folder)) return;
    real.writeFileSync(path.join(folder, `${process.pid}.json`), JSON.stringify(drain()));
  });
}

module.exports = { absorb, drain, namesEnding, only, untraced };
