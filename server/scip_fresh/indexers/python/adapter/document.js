// Completes what the visitor made, so that each symbol is described once and in the right place.
"use strict";

const { Kind } = require("./bundle.js");

/** @typedef {import("./pyright").Node} Node */
/** @typedef {import("./pyright").SymbolInformation} SymbolInformation */

const DEFINITION = 1;
const LONGEST_QUOTED_STATEMENT = 200;

/**
 * Returns the encoded `Index` for one document.
 * @param {import("./pyright").Bundle} bundle
 * @param {import("./pyright").Document} document
 * @param {Map<string, Node | string>} outside The symbols that no document defines.
 */
function encodeDocument(bundle, document, outside) {
  const { Index, SymbolInformation } = bundle.scip.scip;
  const places = new Set();
  const occurrences = document.occurrences.filter(({ range, symbol, symbol_roles: roles }) => {
    const place = `${range.join()} ${roles} ${symbol}`;
    return !places.has(place) && places.add(place);
  });
  /** @type {Map<string, SymbolInformation>} */
  const described = new Map();
  for (const each of document.symbols) {
    if (!described.get(each.symbol)?.documentation.length) described.set(each.symbol, each);
  }
  /** @type {Set<string>} */
  const own = new Set();
  const used = new Set();
  for (const { symbol, symbol_roles: roles } of occurrences) {
    (roles & DEFINITION || symbol.startsWith("local ") ? own : used).add(symbol);
  }
  const symbols = [...own].map(
    (symbol) => described.get(symbol) ?? new SymbolInformation({ symbol }),
  );
  for (const information of symbols) {
    const related = new Map(information.relationships.map((each) => [each.symbol, each]));
    information.relationships = [...related.values()];
    for (const symbol of related.keys()) used.add(symbol);
  }
  Object.assign(document, { occurrences, symbols });
  const externals = [...outside]
    .filter(([symbol]) => used.has(symbol))
    .map(([symbol, what]) => new SymbolInformation({ symbol, documentation: quote(bundle, what) }));
  return new Index({ documents: [document], external_symbols: externals }).serializeBinary();
}

/**
 * Returns the hover text for a symbol from outside. Every document must give the same, so it is
 * quoted from the name's first declaration, and owes nothing to how the name is used.
 * @param {import("./pyright").Bundle} bundle
 * @param {Node | string} what A declaration's node, or a module's name.
 */
function quote({ docStrings, nodeInfo, parseTree, scopes }, what) {
  if (typeof what === "string") return [`(module) ${what}`];
  const isDefinition = what.nodeType === Kind.Function || what.nodeType === Kind.Class;
  if (!what.parent || (!isDefinition && what.nodeType !== Kind.Name)) return [];
  const name = isDefinition ? what.name.value : what.value;
  const declared = scopes.getScopeForNode(what.parent)?.symbolTable.get(name)?.getDeclarations();
  const node = declared?.find((each) => each.node.nodeType === what.nodeType)?.node;
  if (!node?.parent || node.parent.nodeType === Kind.MemberAccess) return [];
  const { start, length } = node.parent;
  const [from, to] = isDefinition
    ? [node.start, node.suite.start]
    : [start, start + Math.min(length, LONGEST_QUOTED_STATEMENT)];
  const code = nodeInfo.getFileInfo(node).fileContents.slice(from, to).replaceAll("\r\n", "\n");
  const docstring = isDefinition && parseTree.getDocString(node.suite.statements)?.trim();
  const prose = docstring ? [docStrings.convertDocStringToMarkdown(docstring)] : [];
  return ["```python\n" + code + "\n```", ...prose];
}

module.exports = { encodeDocument };
