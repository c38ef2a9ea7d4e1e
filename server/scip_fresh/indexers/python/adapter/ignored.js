// Finds the files of the project that are no sources, but get a document because one imports them.
"use strict";

const fs = require("node:fs");
const { stemOf } = require("./paths.js");

/**
 * Returns the absolute paths of those files. An update loads no more than it must to tell.
 * @param {import("./program").Program} program
 * @param {Iterable<string>} changed The sources whose imports may be new.
 * @param {string[]} previous The files that had a document before.
 */
function ignoredFilesInUse(program, changed, previous) {
  const { layout } = program;
  const { sources } = layout;
  /** @type {Set<string>} */
  const found = new Set();

  /** @param {string} file */
  function follow(file) {
    for (const imported of program.parsed(file).getImports()) {
      if (!imported.isImportFound) continue;
      const submodules = imported.filteredImplicitImports.map(({ path }) => path);
      for (const each of [...imported.resolvedPaths, ...submodules]) {
        if (!each || sources.has(each) || found.has(each)) continue;
        if (layout.placeOf(each).kind !== "project") continue;
        found.add(each);
        follow(each);
      }
    }
  }

  for (const file of changed) if (sources.has(file)) follow(file);
  for (const file of previous) {
    if (sources.has(file) || !fs.existsSync(file)) continue;
    // It keeps its document while any source imports it. Those that spell its name are asked first.
    const spellsIt = (/** @type {string} */ each) => fs.readFileSync(each).includes(stemOf(file));
    for (const isLikely of [spellsIt, () => true]) {
      for (const source of sources) if (!found.has(file) && isLikely(source)) follow(source);
    }
  }
  return [...found];
}

module.exports = { ignoredFilesInUse };
