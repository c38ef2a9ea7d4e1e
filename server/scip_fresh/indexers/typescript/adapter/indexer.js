// Loads scip-typescript's modules, and the copy of TypeScript that it depends on.
"use strict";

const fs = require("node:fs");
const { Module, createRequire } = require("node:module");
const path = require("node:path");
const { compile } = require("../../node/compiled.js");
const { HOOK, sortedByOrigin, withoutHistory } = require("./history.js");

const indexer = /** @type {import("./types").Indexer} */ ({});

/** @param {string} folder The indexer's package folder. */
function load(folder) {
  const fromIndexer = createRequire(path.join(folder, "package.json"));
  /** @type {(name: string) => object} */
  const take = fromIndexer;
  const file = fromIndexer.resolve("typescript");
  const loaded = Object.assign(new Module(file), { filename: file, loaded: true });
  const parameters = ["module", "require", "__filename", "__dirname", HOOK];
  const run = compile(withoutHistory(fs.readFileSync(file, "utf8")), file, parameters);
  run(loaded, createRequire(file), file, path.dirname(file), sortedByOrigin);
  // TypeScript exports getters, and the indexer would wrap each in one more. Its visitor calls them
  // dozens of times for each node, so it is handed plain values.
  /** @type {unknown} */
  const exported = loaded.exports;
  const ts = { .../** @type {object} */ (exported), __esModule: true };
  fromIndexer.cache[file] = Object.assign(loaded, { exports: ts });
  const { version } = /** @type {{ version: string }} */ (take("./package.json"));
  Object.assign(indexer, { ts, version });
  for (const name of ["Descriptor", "FileIndexer", "Packages", "Range", "ScipSymbol", "scip"]) {
    Object.assign(indexer, take(`./dist/src/${name}.js`));
  }
  usePlainOccurrences(indexer.scip);
}

/**
 * A generated message is slow to make and to read, and a project has a million occurrences. These
 * have plain fields, and are still encoded by the generated code.
 * @param {import("./types").Indexer["scip"]} scip
 */
function usePlainOccurrences(scip) {
  const { serialize } = scip.Occurrence.prototype;
  class Occurrence {
    /** @param {Partial<import("./types").Occurrence>} fields */
    constructor({
      range = [],
      symbol = "",
      symbol_roles = 0,
      enclosing_range = [],
      diagnostics = [],
    } = {}) {
      this.range = range;
      this.symbol = symbol;
      this.symbol_roles = symbol_roles;
      this.enclosing_range = enclosing_range;
      this.diagnostics = diagnostics;
    }

    /** @param {unknown} writer */
    serialize(writer) {
      serialize.call(this, writer);
    }
  }
  Object.assign(Occurrence.prototype, { override_documentation: [], syntax_kind: 0 });
  Object.assign(scip, { Occurrence });
}

module.exports = { indexer, load };
