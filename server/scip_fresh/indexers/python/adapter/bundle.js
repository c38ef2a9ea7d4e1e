// Reaches the classes inside scip-python's webpack bundle, without starting its command line.
"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const vm = require("node:vm");

const START = "r.x()})();";
const CHUNKS = ["vendor.js", "pyright-internal.js"];

// The numbers that webpack gave these modules in scip-python 0.6.6.
const MODULES = {
  config: 2930,
  descriptors: 3466,
  docStrings: 1272,
  evaluator: 7887,
  fileSystem: 7720,
  importResolver: 2374,
  nodeInfo: 563,
  parseTree: 8494,
  paths: 6657,
  program: 8408,
  scip: 2464,
  scopes: 5083,
  sourceFile: 4221,
  symbol: 7497,
  tooltips: 3490,
  trackedEvaluator: 558,
  versions: 6886,
  visitor: 3373,
  walker: 427,
};

// The compiler inlined Pyright's enumerations, so the bundle does not hold them.
const Kind = /** @type {const} */ ({
  Assignment: 3,
  Class: 10,
  Ellipsis: 18,
  If: 19,
  Import: 20,
  ImportAs: 21,
  ImportFrom: 22,
  ImportFromAs: 23,
  Except: 25,
  For: 26,
  Function: 28,
  MemberAccess: 35,
  Module: 36,
  Name: 38,
  Parameter: 41,
  Pass: 42,
  StatementList: 47,
  StringList: 48,
  String: 49,
  Suite: 50,
  Try: 53,
  TypeAnnotation: 54,
  While: 57,
  With: 58,
  Match: 63,
  Case: 64,
});
const Declared = /** @type {const} */ ({ Intrinsic: 0, Function: 5, Class: 6, Alias: 8 });
const Category = /** @type {const} */ ({ Function: 5, Overloaded: 6, Class: 7, Module: 8 });

/**
 * @param {string} indexer The package's folder.
 * @returns {import("./pyright").Bundle}
 */
function loadBundle(indexer) {
  const folder = path.join(indexer, "dist");
  const main = path.join(folder, "scip-python.js");
  const source = fs.readFileSync(main, "utf8");
  if (!source.includes(START)) throw new Error(`${main} is not the bundle that was tested.`);
  const run = /** @type {(require: NodeJS.Require, out: object) => void} */ (
    vm.compileFunction(source.replace(START, "out.load=r})();"), ["require", "out"], {
      filename: main,
    })
  );
  const out = /** @type {{load: ((id: number) => unknown) & {m: object}}} */ ({});
  const requireBeside = createRequire(main);
  run(requireBeside, out);
  for (const name of CHUNKS) {
    /** @type {unknown} */
    const chunk = requireBeside(`./${name}`);
    Object.assign(out.load.m, /** @type {{modules: object}} */ (chunk).modules);
  }
  const loaded = Object.entries(MODULES).map(([name, id]) => [name, out.load(id)]);
  /** @type {unknown} */
  const modules = Object.fromEntries(loaded);
  const bundle = /** @type {import("./pyright").Bundle} */ (modules);
  // Where the disk ignores case, Pyright lowers some paths and not others, and so splits modules.
  bundle.paths.normalizePathCase = (_, file) => file;
  // The tracker times every call, for a log that nobody reads.
  bundle.trackedEvaluator.createTypeEvaluatorWithTracker = bundle.evaluator.createTypeEvaluator;
  return bundle;
}

module.exports = { Category, Declared, Kind, loadBundle };
