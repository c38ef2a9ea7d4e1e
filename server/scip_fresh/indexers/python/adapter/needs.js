// Turns what Pyright looked at while it made a document into the keys that the document needs.
"use strict";

const path = require("node:path");
const { Declared, Kind } = require("./bundle.js");
const { folderKey, keysOf, moduleKey, outermostFunction } = require("./keys.js");
const { stemOf } = require("./paths.js");

/** @typedef {import("./pyright").Node} Node */
/** @typedef {import("./pyright").ModuleImport} ModuleImport */

/**
 * @param {import("./pyright").Bundle} bundle
 * @param {import("./program").Program} program
 * @param {string} own The document's file. An edit to that redoes the document in any case.
 * @param {import("./lookups").Lookups} lookups
 */
function needsOf({ nodeInfo }, { layout, pyright }, own, lookups) {
  const needs = new Set([moduleKey(stemOf(own)), moduleKey("__builtins__")]);
  /** @type {Map<string, ReturnType<typeof keysOf> | undefined>} */
  const keysByFile = new Map([[own, undefined]]);

  /** @param {string} file Returns its keys, unless its changes are not for keys to tell. */
  function keysFor(file) {
    if (!keysByFile.has(file)) {
      const keys = layout.placeOf(file).kind === "project" ? keysOf(layout.root, file) : undefined;
      keysByFile.set(file, keys);
      if (keys) needs.add(keys.file);
      const isQuoted = lookups.quotesAnyDocstring || lookups.described.has(file);
      if (keys && isQuoted) needs.add(keys.docstrings);
    }
    return keysByFile.get(file);
  }

  /** @param {string} file */
  const importsOf = (file) => pyright.getSourceFile(file)?.getParseResults()?.importedModules ?? [];

  /**
   * An import leads elsewhere once a module with one of its names comes or goes.
   * @param {string} file
   * @param {ModuleImport} imported
   * @param {string[]} names
   */
  function needImport(file, { leadingDots, nameNode, nameParts }, names) {
    const folder = path.basename(
      path.join(file, ...Array.from({ length: leadingDots }, () => "..")),
    );
    for (const name of [...(nameParts.length ? nameParts : [folder]), ...names]) {
      needs.add(moduleKey(name));
    }
    // A bare folder counts as a package only where nothing better is found.
    const found = nodeInfo.getImportInfo(nameNode);
    if (found?.isImportFound && found.resolvedPaths.at(-1)) return;
    for (const name of nameParts) needs.add(folderKey(name));
  }

  /**
   * @param {string} file
   * @param {import("./pyright").PyrightSymbol | undefined} symbol
   */
  function needImportsOf(file, symbol) {
    for (const { type, node, symbolName } of symbol?.getDeclarations() ?? []) {
      if (type !== Declared.Alias) continue;
      const { module } =
        node.nodeType === Kind.ImportFromAs ? /** @type {Node} */ (node.parent) : node;
      // `import a.b` and `import a.c` share one declaration.
      const first = node.nodeType === Kind.ImportAs ? module.nameParts[0]?.value : undefined;
      for (const each of importsOf(file)) {
        const isMatch = each.nameNode === module || (first && each.nameParts[0] === first);
        if (isMatch) needImport(file, each, symbolName ? [symbolName] : []);
      }
    }
  }

  /**
   * Scopes are built before the document is, so nothing observed the wildcard imports among them.
   * @param {string} file
   * @param {Set<string>} names
   * @param {Set<string>} visited
   */
  function needThroughWildcards(file, names, visited) {
    if (!pyright.getSourceFile(file)?.getParseResults()?.containsWildcardImport) return;
    for (const each of importsOf(file)) {
      if (each.importedSymbols?.length !== 0) continue;
      needImport(file, each, []);
      const target = nodeInfo.getImportInfo(each.nameNode)?.resolvedPaths.at(-1);
      if (!target || visited.has(target) || layout.placeOf(target).kind !== "project") continue;
      const keys = keysFor(target);
      const tree = pyright.getSourceFile(target)?.getParseResults()?.parseTree;
      for (const name of names) {
        if (keys && tree) needs.add(keys.name(tree, name));
        if (stemOf(target) !== path.parse(target).name) needs.add(moduleKey(name));
      }
      needThroughWildcards(target, names, visited.add(target));
    }
  }

  for (const each of importsOf(own)) needImport(own, each, each.importedSymbols ?? []);
  for (const file of lookups.files) keysFor(file);
  for (const node of lookups.functions) {
    const keys = keysFor(nodeInfo.getFileInfo(node).filePath);
    if (keys) needs.add(keys.body(outermostFunction(node) ?? node));
  }
  for (const table of [...lookups.listed, ...lookups.listedForFields]) {
    const keys = keysFor(table.file);
    const around = outermostFunction(table.node);
    const members = lookups.listed.has(table) ? keys?.names : keys?.fields;
    if (keys && members) needs.add(around ? keys.body(around) : members(table.node));
    for (const symbol of table.values()) needImportsOf(table.file, symbol);
  }
  for (const [table, names] of lookups.names) {
    const { file, node } = table;
    const keys = keysFor(file);
    const around = outermostFunction(node);
    for (const name of names) {
      // A keyword argument is looked up in the function's scope, but belongs to its signature.
      const isParameter =
        node === around && table.get(name)?.getDeclarations()[0]?.node.parent === node;
      if (keys && around && !isParameter) needs.add(keys.body(around));
      if (file !== own) needImportsOf(file, table.get(name));
      if (keys && !around && isShared(node)) needs.add(keys.name(node, name));
    }
    if (node.nodeType === Kind.Module) needThroughWildcards(file, names, new Set([file]));
  }
  return [...needs];
}

/**
 * The scope of a lambda or a comprehension is part of the statement that holds it.
 * @param {Node} scope
 */
function isShared({ nodeType }) {
  return nodeType === Kind.Module || nodeType === Kind.Class;
}

module.exports = { needsOf };
