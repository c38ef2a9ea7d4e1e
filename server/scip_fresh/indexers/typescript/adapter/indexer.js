// Loads scip-typescript's modules, and the copy of TypeScript that it depends on.
"use strict";

const { createRequire } = require("node:module");
const path = require("node:path");

const indexer = /** @type {import("./types").Indexer} */ ({});

/** @param {string} folder The indexer's package folder. */
function load(folder) {
  const fromIndexer = createRequire(path.join(folder, "package.json"));
  /** @type {(name: string) => object} */
  const take = fromIndexer;
  // TypeScript exports getters, and the indexer would wrap each in one more. Its visitor calls them
  // dozens of times for each node, so it is handed plain values.
  const ts = { ...take("typescript"), __esModule: true };
  const loaded = fromIndexer.cache[fromIndexer.resolve("typescript")];
  if (loaded) loaded.exports = ts;
  const { version } = /** @type {{ version: string }} */ (take("./package.json"));
  Object.assign(indexer, { ts, version });
  for (const name of ["Descriptor", "FileIndexer", "Packages", "Range", "ScipSymbol", "scip"]) {
    Object.assign(indexer, take(`./dist/src/${name}.js`));
  }
}

module.exports = { indexer, load };
