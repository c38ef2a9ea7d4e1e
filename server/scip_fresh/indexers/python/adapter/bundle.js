// Reaches the classes inside scip-python's webpack bundle, without starting its command line.
"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { compile } = require("../../node/compiled.js");

const START = "r.x()})();";
const CHUNKS = ["vendor.js", "pyright-internal.js"];

// The numbers that webpack gave these modules in scip-python 0.6.6.
const MODULES = {
  config: 2930,
  dataClasses: 6168,
  descriptors: 3466,
  docStrings: 1272,
  evaluator: 7887,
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
  types: 1133,
  versions: 6886,
  visitor: 3373,
  walker: 427,
};
const FILE_SYSTEM_MODULE = 7720;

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
  TypeParameter: 75,
  TypeAlias: 77,
});
const Declared = /** @type {const} */ ({ Intrinsic: 0, Function: 5, Class: 6, Alias: 8 });
const Category = /** @type {const} */ ({ Function: 5, Overloaded: 6, Class: 7, Module: 8 });

/**
 * @param {string} indexer The package's folder.
 * @param {object} mapClass What the bundle gets when it says `Map`.
 * @returns {import("./pyright").Bundle}
 */
function loadBundle(indexer, mapClass) {
  /** @type {(name: string, edit?: (source: string) => string) => unknown} */
  const run = (name, edit = (source) => source) => {
    const filename = path.join(indexer, "dist", name);
    const source = edit(fs.readFileSync(filename, "utf8"));
    const script = compile(source, filename, ["exports", "require", "Map"]);
    const exported = {};
    script(exported, createRequire(filename), mapClass);
    return exported;
  };
  const out = /** @type {{load?: ((id: number) => unknown) & {m: object}}} */ (
    run("scip-python.js", (source) => source.replace(START, "exports.load=r})();"))
  );
  const { load } = out;
  if (!load) throw new Error(`${indexer} is not the bundle that was tested.`);
  for (const name of CHUNKS)
    Object.assign(load.m, /** @type {{modules: object}} */ (run(name)).modules);
  // Pyright's file system would load a zip library at every start. resolver.js has a plain one.
  Object.assign(load.m, {
    [FILE_SYSTEM_MODULE]: (/** @type {unknown} */ _, /** @type {object} */ exported) =>
      Object.assign(exported, { createFromRealFileSystem: () => ({}) }),
  });
  const loaded = Object.entries(MODULES).map(([name, id]) => [name, load(id)]);
  /** @type {unknown} */
  const modules = Object.fromEntries(loaded);
  const bundle = /** @type {import("./pyright").Bundle} */ (modules);
  // Where the disk ignores case, Pyright lowers some paths and not others, and so splits modules.
  bundle.paths.normalizePathCase = (_, file) => file;
  // The tracker times every call, for a log that nobody reads.
  bundle.trackedEvaluator.createTypeEvaluatorWithTracker = bundle.evaluator.createTypeEvaluator;
  // Only to warn of abstract methods, each call of a class would go through all its members.
  bundle.types.ClassType.supportsAbstractMethods = () => false;
  return bundle;
}

module.exports = { Category, Declared, Kind, loadBundle };
