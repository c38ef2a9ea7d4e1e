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
  /** @type {Set<WatchedTable>} The tables that were gone through, such as a protocol's. */
  listed = new Set();
  /** @type {Set<WatchedTable>} Those of dataclasses, in which only the variables were looked at. */
  listedForFields = new Set();
  /** @type {Set<Node>} The functions whose flow of control was followed. */
  functions = new Set();
  /** @type {Set<string>} The files that were imported or named. */
  files = new Set();
  /** @type {Set<string>} The files of the declarations that hover text describes. */
  described = new Set();
  /** Whether it describes a function, class or module, whose docstring may be inherited. */
  quotesAnyDocstring = false;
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
  isAboutToGiveFields = false;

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

  /** @override @type {Map<string, PyrightSymbol>["forEach"]} */
  forEach(action) {
    if (this.isWatched)
      current?.[this.isAboutToGiveFields ? "listedForFields" : "listed"].add(this);
    this.isAboutToGiveFields = false;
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
 * Stands in for `Map` inside the bundle. The type of a class holds a copy of its scope's table, and
 * the look-ups in that copy must be seen too.
 * @param {Iterable<[unknown, unknown]>} [entries]
 */
function CopyingMap(entries) {
  if (!(entries instanceof WatchedTable)) return new Map(entries);
  const { node, file, isWatched } = entries;
  return Object.assign(new WatchedTable(entries.entries()), { node, file, isWatched });
}
CopyingMap.prototype = Map.prototype;

/**
 * Has Pyright report to `observe`. It is called once for a bundle.
 * @param {import("./pyright").Bundle} bundle
 * @param {(file: string) => boolean} canChange
 */
function installWatchers({ dataClasses, nodeInfo, sourceFile, tooltips }, canChange) {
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
  const { setScope } = nodeInfo;
  nodeInfo.setScope = (node, scope) => {
    const table = new WatchedTable(scope.symbolTable);
    const file = fileBeingBound;
    scope.symbolTable = Object.assign(table, { node, file, isWatched: canChange(file) });
    setScope(node, scope);
  };
  // Pyright asks for these to infer a return type, and to follow any flow of control.
  for (const name of /** @type {const} */ (["getFlowNode", "getAfterFlowNode"])) {
    const original = nodeInfo[name];
    nodeInfo[name] = (node) => {
      let inner = node;
      while (inner.parent && !isBody(inner)) inner = inner.parent;
      if (inner.parent) current?.functions.add(inner.parent);
      return original(node);
    };
  }
  const { synthesizeDataClassMethods } = dataClasses;
  dataClasses.synthesizeDataClassMethods = (evaluator, node, type, ...rest) => {
    if (type.details?.fields instanceof WatchedTable)
      type.details.fields.isAboutToGiveFields = true;
    synthesizeDataClassMethods(evaluator, node, type, ...rest);
  };
  const { getDocumentationPartsForTypeAndDecl } = tooltips;
  tooltips.getDocumentationPartsForTypeAndDecl = (mapper, type, declaration, ...rest) => {
    if (declaration) current?.described.add(declaration.path);
    if (current && type && hasDocstring(type)) current.quotesAnyDocstring = true;
    return getDocumentationPartsForTypeAndDecl(mapper, type, declaration, ...rest);
  };
}

/** @param {Node} node */
function isBody({ nodeType, parent }) {
  return nodeType === Kind.Suite && parent?.nodeType === Kind.Function;
}

/** @param {import("./pyright").Type} type */
function hasDocstring({ category, flags, details }) {
  if (category === Category.Class) return flags & INSTANTIABLE || details?.name === "property";
  if (category === Category.Function) return details?.declaration !== undefined;
  return category === Category.Overloaded || category === Category.Module;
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
  }
}

/** @param {string} file A file that the document imports or names. */
function noteFile(file) {
  current?.files.add(file);
}

module.exports = { CopyingMap, Lookups, WatchedTable, installWatchers, noteFile, observe };
