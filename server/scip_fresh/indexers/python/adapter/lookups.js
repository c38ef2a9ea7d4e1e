// Observes what Pyright looks at while it makes a document. Pyright reaches every declaration
// through a scope's table of names, so the look-ups in those tables are what the document rests on.
"use strict";

const { Category, Kind } = require("./bundle.js");

/** @typedef {import("./pyright").Node} Node */
/** @typedef {import("./pyright").PyrightSymbol} PyrightSymbol */

const INSTANTIABLE = 1;

class Lookups {
  /** @type {Map<WatchedTable, Set<string>>} The names that were asked for, found or not. */
  names = new Map();
  /** @type {Set<WatchedTable>} The tables that were gone through, such as a dataclass's. */
  listed = new Set();
  /** @type {Set<Node>} The functions whose flow of control was followed. */
  functions = new Set();
  /** @type {Set<string>} The files that were imported or named. */
  files = new Set();
  /** Whether hover text may quote a docstring from another file. */
  quotesDocstrings = false;
  /** @type {(() => void)[]} */
  undo = [];
}

/** @type {Lookups | undefined} Is unset while Pyright builds scopes, which all documents share. */
let current;

/** @extends {Map<string, PyrightSymbol>} */
class WatchedTable extends Map {
  /** The module, class, function, lambda or comprehension whose scope this is. */
  node = /** @type {Node} */ ({});
  file = "";
  /** Is false for the indexer's own stubs, which never change. */
  isWatched = true;

  /** @override @param {string} name */
  get(name) {
    this.#note(name);
    return super.get(name);
  }

  /** @override @param {string} name */
  has(name) {
    this.#note(name);
    return super.has(name);
  }

  /**
   * The evaluator adds the methods that it synthesises. The next document must not find them.
   * @override
   * @param {string} name
   * @param {PyrightSymbol} symbol
   */
  set(name, symbol) {
    const before = current && super.get(name);
    current?.undo.push(() => (before ? super.set(name, before) : super.delete(name)));
    return super.set(name, symbol);
  }

  /** @override @type {Map<string, PyrightSymbol>["forEach"]} */
  forEach(action) {
    if (this.isWatched) current?.listed.add(this);
    super.forEach(action);
  }

  /** @override */
  [Symbol.iterator]() {
    if (this.isWatched) current?.listed.add(this);
    return super.entries();
  }

  /** @param {string} name */
  #note(name) {
    if (!current || !this.isWatched) return;
    const names = current.names.get(this);
    if (names) names.add(name);
    else current.names.set(this, new Set([name]));
  }
}

/**
 * Has Pyright report to `observe`. It is called once for a bundle.
 * @param {import("./pyright").Bundle} bundle
 * @param {(file: string) => boolean} canChange
 */
function installWatchers({ nodeInfo, sourceFile, tooltips }, canChange) {
  let fileBeingBound = "";
  const { bind } = sourceFile.SourceFile.prototype;
  sourceFile.SourceFile.prototype.bind = function (/** @type {unknown[]} */ ...given) {
    const before = { current, fileBeingBound };
    [current, fileBeingBound] = [undefined, this.getFilePath()];
    try {
      bind.apply(this, given);
    } finally {
      ({ current, fileBeingBound } = before);
    }
  };
  const { getCodeFlowComplexity, setScope } = nodeInfo;
  nodeInfo.setScope = (node, scope) => {
    const table = new WatchedTable();
    for (const [name, symbol] of scope.symbolTable) table.set(name, symbol);
    const file = fileBeingBound;
    scope.symbolTable = Object.assign(table, { node, file, isWatched: canChange(file) });
    setScope(node, scope);
  };
  // Pyright asks this before it infers a return type, and before it follows any flow of control.
  nodeInfo.getCodeFlowComplexity = (node) => {
    if (node.nodeType === Kind.Function) current?.functions.add(node);
    return getCodeFlowComplexity(node);
  };
  const { getDocumentationPartsForTypeAndDecl } = tooltips;
  tooltips.getDocumentationPartsForTypeAndDecl = (mapper, type, ...rest) => {
    if (current && type && hasDocstring(type)) current.quotesDocstrings = true;
    const text = getDocumentationPartsForTypeAndDecl(mapper, type, ...rest);
    if (current && text) current.quotesDocstrings = true;
    return text;
  };
}

/** @param {import("./pyright").Type} type */
function hasDocstring({ category, flags, details }) {
  if (category === Category.Class) return flags & INSTANTIABLE || details?.name === "property";
  return category >= Category.Function && category <= Category.Module;
}

/**
 * Runs an action, and notes what it looks at even if it throws.
 * @template T
 * @param {Lookups} lookups
 * @param {() => T} action
 */
function observe(lookups, action) {
  current = lookups;
  try {
    return action();
  } finally {
    current = undefined;
    for (const undo of lookups.undo.reverse()) undo();
  }
}

/** @param {string} file A file that the document imports or names. */
function noteFile(file) {
  current?.files.add(file);
}

module.exports = { Lookups, WatchedTable, installWatchers, noteFile, observe };
