// Reads what a file imports and exports, from its top-level statements.
"use strict";

const { remember } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;

/** @typedef {import("typescript").SourceFile} SourceFile */
/** @typedef {import("typescript").StringLiteralLike} Specifier */

/**
 * A way to something: from a module if there is a specifier, or else from the top of this file,
 * through these names. With no name, it is all of the module.
 * @typedef {{ specifier?: Specifier, names: string[] }} Route
 */

/**
 * @typedef {object} Surface
 * @property {Map<string, Route>} imports By the name that this file gives each.
 * @property {Map<string, Route>} exports By the name that other files use.
 * @property {Specifier[]} stars What `export *` names.
 * @property {boolean} isOpaque Whether it exports by assignment, so that it can only be taken whole.
 */

/** @type {WeakMap<SourceFile, Surface>} */
const surfaces = new WeakMap();

/** @param {SourceFile} file It must have been bound. */
function surfaceOf(file) {
  return remember(surfaces, file, () => {
    const isOpaque = !ts.isExternalModule(file) || file.commonJsModuleIndicator !== undefined;
    /** @type {Surface} */
    const surface = { imports: new Map(), exports: new Map(), stars: [], isOpaque };
    for (const statement of file.statements) {
      if (ts.isImportDeclaration(statement)) readImport(statement, surface);
      else if (ts.isExportDeclaration(statement)) readExport(statement, surface);
    }
    // The binder knows the rest: a declaration file may export what it does not mark.
    file.symbol?.exports?.forEach((symbol, key) => {
      const name = ts.symbolName(symbol);
      if (key === ts.InternalSymbolName.ExportEquals) surface.isOpaque = true;
      else if (key !== ts.InternalSymbolName.ExportStar && !surface.exports.has(name)) {
        surface.exports.set(name, { names: [name] });
      }
    });
    return surface;
  });
}

/**
 * @param {import("typescript").ImportDeclaration} statement
 * @param {Surface} surface
 */
function readImport({ importClause, moduleSpecifier: specifier }, { imports }) {
  if (!importClause || !ts.isStringLiteralLike(specifier)) return;
  const { name, namedBindings } = importClause;
  if (name) imports.set(name.text, { specifier, names: ["default"] });
  if (!namedBindings) return;
  if (ts.isNamespaceImport(namedBindings)) {
    imports.set(namedBindings.name.text, { specifier, names: [] });
    return;
  }
  for (const { name, propertyName } of namedBindings.elements) {
    imports.set(name.text, { specifier, names: [(propertyName ?? name).text] });
  }
}

/**
 * @param {import("typescript").ExportDeclaration} statement
 * @param {Surface} surface
 */
function readExport({ exportClause, moduleSpecifier }, surface) {
  const from =
    moduleSpecifier && ts.isStringLiteralLike(moduleSpecifier)
      ? { specifier: moduleSpecifier }
      : {};
  if (!exportClause) {
    if (from.specifier) surface.stars.push(from.specifier);
  } else if (ts.isNamespaceExport(exportClause)) {
    surface.exports.set(exportClause.name.text, { ...from, names: [] });
  } else {
    for (const { name, propertyName } of exportClause.elements) {
      surface.exports.set(name.text, { ...from, names: [(propertyName ?? name).text] });
    }
  }
}

module.exports = { surfaceOf };
