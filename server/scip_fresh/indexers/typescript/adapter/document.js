// Makes one file's document, in a form that does not depend on what was indexed before it.
"use strict";

const { posix } = require("node:path");
const { remember } = require("./disk.js");
const { indexer } = require("./indexer.js");
const { Reuse, isLocal, notesOn } = require("./reuse.js");
const { Visitor, symbolsUsedIn } = require("./visitor.js");

const { scip, Packages, ScipSymbol, packageDescriptor } = indexer;

/** @typedef {import("./types").Occurrence} Occurrence */
/** @typedef {import("./types").SymbolInformation} SymbolInformation */

/** Names files as the stock program does when it is run on the whole project. */
class FileNames extends Packages {
  /**
   * Packages with no name would all share one, so each is named as a folder of the one above.
   * @override
   * @param {string} path
   * @returns {import("./types").ScipSymbol}
   */
  symbol(path) {
    const symbol = super.symbol(path);
    const isNameless = symbol.value === ScipSymbol.anonymousPackage().value;
    if (!isNameless || !path.startsWith(`${this.projectRoot}/`)) return symbol;
    return ScipSymbol.global(
      this.symbol(posix.dirname(path)),
      packageDescriptor(posix.basename(path)),
    );
  }
}

/** @type {WeakMap<import("typescript").Program, Map<import("typescript").Node, import("./types").ScipSymbol>>} */
const symbolTables = new WeakMap();

/**
 * Returns an encoded index that holds the document and its external symbols, the first line that it
 * lacks, if any, and the facts about its units.
 * @param {import("./facts.js").Compilation} compilation
 * @param {import("typescript").SourceFile} file
 * @param {FileNames} names
 * @param {import("./units.js").Unit[]} units
 * @param {import("../../node/protocol").Earlier | undefined} earlier
 */
function encodeDocument({ program, checker, layout: { disk } }, file, names, units, earlier) {
  // The visitor only appends to these, and plain lists are much quicker than a message's own.
  /** @type {import("./types").Lists} */
  const lists = { occurrences: [], symbols: [] };
  // The visitor makes a regular expression of the folder.
  const options = { cwd: disk.root.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") };
  const table = remember(symbolTables, program, () => new Map());
  const visitor = new Visitor(checker, options, undefined, lists, table, new Map(), names, file);
  const reuse = earlier && new Reuse(units, file, earlier);
  visitor.indexWith(reuse);
  const occurrences = inOrder(lists.occurrences);
  const symbols = merged(lists.symbols, occurrences);
  const { failedAt, entangled } = visitor;
  const unsafe = entangled.size ? occurrences.filter(({ symbol }) => entangled.has(symbol)) : [];
  const notes = failedAt ? [] : notesOn(units, file, unsafe);
  const sound = withSoundLocals(occurrences, symbols);
  const relative_path = disk.relative(file.fileName);
  const document = new scip.Document({ relative_path, symbols: sound.symbols });
  // The generated setter would refuse plain occurrences.
  Object.defineProperty(document, "occurrences", { value: sound.occurrences });
  const used = symbolsUsedIn({ occurrences, symbols });
  const kept = earlier && reuse?.nodes.size ? [...used].filter(earlier.isExternal) : [];
  const external_symbols = [...new Set([...externalsOf(visitor, used, disk), ...kept])]
    .sort()
    .map((symbol) => new scip.SymbolInformation({ symbol }));
  const index = new scip.Index({ documents: [document], external_symbols });
  const assumed = reuse?.nodes.size ? [...reuse.assumed] : undefined;
  return { bytes: index.serializeBinary(), failedAt, notes, assumed };
}

/**
 * Sorts occurrences by where they start, and drops repeats. The members of a union come in the
 * order in which the compiler first met them, so references at one place are sorted by symbol.
 * @param {Occurrence[]} occurrences
 */
function inOrder(occurrences) {
  const rows = occurrences.map((occurrence) => {
    const { range, symbol, symbol_roles: role } = occurrence;
    return {
      occurrence,
      line: range[0] ?? 0,
      start: range[1] ?? 0,
      end: range.at(-1) ?? 0,
      symbol,
      role,
    };
  });
  /** @type {(a: (typeof rows)[0], b: (typeof rows)[0]) => number} */
  const byPlace = (a, b) => a.line - b.line || a.start - b.start || a.end - b.end;
  rows.sort(
    (a, b) =>
      byPlace(a, b) || b.role - a.role || (a.symbol < b.symbol ? -1 : +(a.symbol > b.symbol)),
  );
  /** @type {Set<string>} */
  const here = new Set();
  return rows
    .filter((row, position) => {
      if (position && byPlace(rows[position - 1] ?? row, row)) here.clear();
      return !here.has(row.symbol) && here.add(row.symbol);
    })
    .map(({ occurrence }) => occurrence);
}

/**
 * Gives a symbol that is declared more than once, as an overloaded function is, one entry.
 * The entries come in the order of their definitions.
 * @param {SymbolInformation[]} symbols
 * @param {Occurrence[]} occurrences
 */
function merged(symbols, occurrences) {
  /** @type {Map<string, SymbolInformation>} */
  const byName = new Map();
  for (const entry of symbols) {
    const first = remember(byName, entry.symbol, () => entry);
    if (first === entry) continue;
    first.documentation = [...new Set([...first.documentation, ...entry.documentation])];
    const related = [...first.relationships, ...entry.relationships];
    first.relationships = [...new Map(related.map((each) => [each.symbol, each])).values()];
  }
  const defined = occurrences.flatMap(({ symbol, symbol_roles }) => (symbol_roles ? symbol : []));
  return [...new Set(defined)].flatMap((symbol) => byName.get(symbol) ?? []);
}

/**
 * Numbers local symbols in the order of their definitions, and drops those that have none here.
 * @param {Occurrence[]} occurrences
 * @param {SymbolInformation[]} symbols
 */
function withSoundLocals(occurrences, symbols) {
  /** @type {Map<string, string>} */
  const numbers = new Map();
  for (const { symbol, symbol_roles } of occurrences) {
    if (symbol_roles && isLocal(symbol)) remember(numbers, symbol, () => `local ${numbers.size}`);
  }
  /** @param {{ symbol: string }} entry */
  const renumber = (entry) => {
    if (!isLocal(entry.symbol)) return true;
    entry.symbol = numbers.get(entry.symbol) ?? "";
    return entry.symbol !== "";
  };
  for (const entry of symbols) {
    if (entry.relationships.length) entry.relationships = entry.relationships.filter(renumber);
  }
  return { occurrences: occurrences.filter(renumber), symbols: symbols.filter(renumber) };
}

/**
 * Returns the symbols that the visitor took from outside the project.
 * @param {Visitor} visitor
 * @param {Set<string>} used
 * @param {import("./disk.js").Disk} disk
 */
function externalsOf(visitor, used, disk) {
  /** @type {Set<string>} */
  const externals = new Set();
  for (const [node, { value }] of visitor.named) {
    const { fileName } = node.getSourceFile();
    if (isLocal(value) || (disk.isInside(fileName) && !disk.isInstalled(fileName))) continue;
    for (const name of [value, `${value}\`<constructor>\`().`])
      if (used.has(name)) externals.add(name);
  }
  return externals;
}

module.exports = { FileNames, encodeDocument };
