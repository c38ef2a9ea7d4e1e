// The project's sources, and remembered answers about the rest of the disk.
// Paths in the adapter are absolute and have forward slashes, as TypeScript's do.
"use strict";

const fs = require("node:fs");
const { posix } = require("node:path");
const { ts } = require("./indexer.js").indexer;

/** @typedef {{ files: string[], directories: string[] }} Entries */

class Disk {
  /** @type {Map<string, "file" | "folder" | "">} */
  #kinds = new Map();
  /** @type {Map<string, Entries>} */
  #listings = new Map();
  /** @type {Map<string, string> | undefined} */
  #byLowerCase;
  #realRoot;

  /** @param {import("./types").Job} job */
  constructor(job) {
    this.root = ts.normalizePath(job.root);
    this.#realRoot = realPathOf(this.root);
    this.sources = new Set(job.sources.map((path) => this.absolute(path)));
    /** @type {Set<string>} The folders that hold a source, at any depth. */
    this.sourceFolders = new Set([this.root]);
    for (const source of this.sources) {
      for (let f = posix.dirname(source); !this.sourceFolders.has(f); f = posix.dirname(f)) {
        this.sourceFolders.add(f);
      }
    }
  }

  /** @param {string} path */
  absolute(path) {
    return ts.getNormalizedAbsolutePath(path, this.root);
  }

  /** @param {string} file */
  relative(file) {
    return this.isInside(file) ? file.slice(this.root.length + 1) : posix.relative(this.root, file);
  }

  /** @param {string} file */
  isInside(file) {
    return isUnder(file, this.root);
  }

  /**
   * Returns whether this belongs to an installed package.
   * @param {string} file
   */
  isInstalled(file) {
    return file.includes("/node_modules", this.isInside(file) ? this.root.length : 0);
  }

  /**
   * Returns a source's own name for one that differs in case, where the disk does not mind that.
   * @param {string} file
   */
  spelled(file) {
    if (ts.sys.useCaseSensitiveFileNames) return file;
    this.#byLowerCase ??= new Map([...this.sources].map((each) => [each.toLowerCase(), each]));
    return this.#byLowerCase.get(file.toLowerCase()) ?? file;
  }

  /** @param {string} path */
  isFile(path) {
    return this.sources.has(path) || this.#kindOf(path) === "file";
  }

  /** @param {string} path */
  isFolder(path) {
    return this.sourceFolders.has(path) || this.#kindOf(path) === "folder";
  }

  /**
   * Follows links, but keeps the root as it was given, which may itself lie behind one.
   * @param {string} path
   */
  realPath(path) {
    const real = realPathOf(path);
    return isUnder(real, this.#realRoot) ? this.root + real.slice(this.#realRoot.length) : real;
  }

  /**
   * Returns a folder's entries, sorted. A link to a folder counts as a file.
   * @param {string} folder
   */
  list(folder) {
    return remember(this.#listings, folder, () => {
      /** @type {Entries} */
      const entries = { files: [], directories: [] };
      for (const entry of this.isFolder(folder) ? entriesOf(folder) : []) {
        (entry.isDirectory() ? entries.directories : entries.files).push(entry.name);
      }
      return { files: entries.files.sort(), directories: entries.directories.sort() };
    });
  }

  /** @param {string} path */
  #kindOf(path) {
    return remember(this.#kinds, path, () => {
      try {
        const status = fs.statSync(path, { throwIfNoEntry: false });
        return !status ? "" : status.isDirectory() ? "folder" : status.isFile() ? "file" : "";
      } catch {
        return "";
      }
    });
  }
}

/** @param {string} folder */
function entriesOf(folder) {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    // TypeScript, too, takes a folder that it may not read for an empty one.
    return [];
  }
}

/** @param {string} path */
function realPathOf(path) {
  return ts.normalizePath(ts.sys.realpath?.(path) ?? path);
}

/**
 * Returns whether `path` is `folder`, or lies in it.
 * @param {string} path
 * @param {string} folder
 */
function isUnder(path, folder) {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/");
}

/**
 * Yields a folder and those above it, nearest first, as far as `last` or the top.
 * @param {string} folder
 * @param {string} [last]
 */
function* upwards(folder, last) {
  for (; posix.basename(folder) && folder !== "."; folder = posix.dirname(folder)) {
    yield folder;
    if (folder === last) return;
  }
}

/**
 * Returns what a map holds for a key, making it the first time.
 * @template K, V
 * @param {{ has(key: K): boolean, get(key: K): V | undefined, set(key: K, value: V): unknown }} map
 * @param {K} key
 * @param {() => NoInfer<V>} make
 * @returns {V}
 */
function remember(map, key, make) {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return /** @type {V} */ (known);
  const made = make();
  map.set(key, made);
  return made;
}

module.exports = { Disk, isUnder, remember, upwards };
