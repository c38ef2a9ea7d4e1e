// scip-typescript's own visitor, changed only in how it names what has no unique name, and in that
// it defines every symbol that it refers to in the same file.
"use strict";

const { remember } = require("./disk.js");
const { indexer } = require("./indexer.js");
const { definingName, numberedIn } = require("./numbers.js");

const { ts, scip, FileIndexer, Range, ScipSymbol, metaDescriptor, termDescriptor } = indexer;

/** @typedef {import("typescript").Node} Node */
/** @typedef {import("./types").Occurrence} Occurrence */
/** @typedef {import("./types").ScipSymbol} Named */

class Visitor extends FileIndexer {
  /** @type {Map<Node, Named>} Every declaration that has been given a symbol here. */
  named = new Map();
  /** @type {number | undefined} The first line that could not be indexed. */
  failedAt;

  /** @type {Set<string>} Symbols that are defined only because another place refers to them. */
  entangled = new Set();
  /** @type {Set<Node>} */
  #skipped = new Set();

  /**
   * Indexes all that is not taken from an earlier document.
   * @param {import("./reuse.js").Reuse | undefined} reuse
   */
  indexWith(reuse) {
    this.#skipped = reuse?.nodes ?? this.#skipped;
    this.index();
    if (reuse?.nodes.size) {
      const { occurrences, symbols } = reuse.lists(this.#localsByPlace());
      this.document.occurrences = this.document.occurrences.concat(occurrences);
      this.document.symbols = this.document.symbols.concat(symbols);
    }
    this.#survive(this.sourceFile, () => this.#defineTheRest());
  }

  /** Returns each local symbol in use, by the line and column of its definition. */
  #localsByPlace() {
    const used = symbolsUsedIn(this.document);
    /** @type {Map<string, string>} */
    const locals = new Map();
    for (const [node, symbol] of this.named) {
      const isOwn =
        symbol.isLocal() && used.has(symbol.value) && node.getSourceFile() === this.sourceFile;
      const name = isOwn && definingName(node);
      if (name) locals.set(Range.fromNode(name).toLsif().slice(0, 2).join(), symbol.value);
    }
    return locals;
  }

  /**
   * @override
   * @param {Node} node
   */
  visit(node) {
    if (this.#skipped.has(node)) return;
    if (node.parent === this.sourceFile) this.#survive(node, () => super.visit(node));
    else super.visit(node);
  }

  /**
   * The compiler gives up on some code, mostly for want of stack. The stock program then drops the
   * rest of the file, but only the rest of one statement need be lost.
   * @param {Node} node
   * @param {() => void} step
   */
  #survive(node, step) {
    try {
      step();
    } catch (error) {
      const { line } = this.sourceFile.getLineAndCharacterOfPosition(node.getStart());
      this.failedAt ??= line + 1;
      console.error(`Could not finish ${this.sourceFile.fileName}:${line + 1}:`, error);
    }
  }

  /**
   * @override
   * @param {Node} node
   * @returns {Named}
   */
  scipSymbol(node) {
    let symbol = this.named.get(node);
    if (!symbol) {
      const isProperty = ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node);
      symbol = (isProperty ? this.#numbered(node) : undefined) ?? super.scipSymbol(node);
      this.named.set(node, symbol);
    }
    return symbol;
  }

  /**
   * @override
   * @param {Node} node
   */
  descriptor(node) {
    const name = ts.isTypeLiteralNode(node) && numberedIn(node.getSourceFile()).get(node);
    return name ? metaDescriptor(name) : super.descriptor(node);
  }

  /**
   * A local symbol means nothing in another document, so what other files can see gets a global one.
   * @override
   * @param {Node} node
   */
  newLocalSymbol(node) {
    if (ts.isBindingElement(node) && ts.isIdentifier(node.name) && isTopLevel(node)) {
      const owner = this.scipSymbol(ts.getRootDeclaration(node).parent);
      if (!owner.isLocal()) return ScipSymbol.global(owner, termDescriptor(node.name.text));
    }
    return this.#numbered(node) ?? super.newLocalSymbol(node);
  }

  /**
   * An alias in another file has no symbol of its own, so the reference goes to what it stands for.
   * @override
   * @param {Node} node
   */
  getTSSymbolAtLocation(node) {
    const symbol = super.getTSSymbolAtLocation(node);
    if (!symbol || !(symbol.flags & ts.SymbolFlags.Alias)) return symbol;
    if (symbol.declarations?.[0]?.getSourceFile() === this.sourceFile && !isNamespaceExport(symbol))
      return symbol;
    const aliased = this.checker.getAliasedSymbol(symbol);
    return aliased.declarations ? aliased : symbol;
  }

  /**
   * @param {Node} node
   * @returns {Named | undefined}
   */
  #numbered(node) {
    const file = node.getSourceFile();
    const name = numberedIn(file).get(node);
    return name === undefined
      ? undefined
      : ScipSymbol.global(this.scipSymbol(file), metaDescriptor(name));
  }

  /**
   * The stock visitor refers to some declarations that it never defines, such as `exports.name`,
   * `export default`, an import that was not found, or a property whose type was inferred from it.
   */
  #defineTheRest() {
    const { occurrences } = this.document;
    const defined = new Set(occurrences.filter((o) => o.symbol_roles).map((o) => o.symbol));
    const visible = new Set(
      [...this.#visibleElsewhere()].map((node) => this.scipSymbol(node).value),
    );
    /** @type {Map<string, Occurrence[]>} */
    const uses = new Map();
    for (const each of occurrences)
      if (!defined.has(each.symbol)) remember(uses, each.symbol, () => []).push(each);
    for (const [node, symbol] of [...this.named]) {
      if (defined.has(symbol.value) || !(uses.has(symbol.value) || visible.has(symbol.value)))
        continue;
      const name = node.getSourceFile() === this.sourceFile && definingName(node);
      // An import that was found has the symbol of something that is defined elsewhere.
      if (!name || (!symbol.isLocal() && isBorrowed(node))) continue;
      defined.add(symbol.value);
      const range = Range.fromNode(name).toLsif();
      const refersToItself = uses
        .get(symbol.value)
        ?.some((each) => each.range.join() === range.join());
      if (!refersToItself && !visible.has(symbol.value)) this.entangled.add(symbol.value);
      const symbol_roles = scip.SymbolRole.Definition;
      occurrences.push(new scip.Occurrence({ range, symbol: symbol.value, symbol_roles }));
      if (node.symbol && ts.isMemberName(name))
        this.addSymbolInformation(name, node.symbol, node, symbol);
      else this.document.symbols.push(new scip.SymbolInformation({ symbol: symbol.value }));
    }
  }

  /** Yields the declarations that another file may refer to even if this one does not. */
  *#visibleElsewhere() {
    for (const node of numberedIn(this.sourceFile).keys()) {
      if (!ts.isObjectLiteralElementLike(node) || keepsItsOwnType(node.parent)) yield node;
    }
  }
}

/**
 * Returns whether an object literal's properties outlive the type that it is checked against.
 * @param {Node} literal
 * @returns {boolean}
 */
function keepsItsOwnType({ parent }) {
  if (ts.isSatisfiesExpression(parent)) return true;
  if (ts.isPropertyAssignment(parent)) return keepsItsOwnType(parent.parent);
  const isWrapper = ts.isArrayLiteralExpression(parent) || ts.isParenthesizedExpression(parent);
  return (isWrapper || ts.isConstAssertion(parent)) && keepsItsOwnType(parent);
}

/** @param {import("typescript").BindingElement} element */
function isTopLevel(element) {
  const statement = ts.getRootDeclaration(element).parent.parent;
  return (
    ts.isVariableStatement(statement) &&
    (ts.isSourceFile(statement.parent) || ts.isModuleBlock(statement.parent))
  );
}

/** @param {import("typescript").Symbol} symbol */
function isNamespaceExport(symbol) {
  return symbol.declarations?.some(ts.isNamespaceExport) ?? false;
}

/** @param {Node} node */
function isBorrowed(node) {
  return (
    ts.isImportSpecifier(node) ||
    ts.isImportClause(node) ||
    ts.isNamespaceImport(node) ||
    ts.isJsxAttribute(node)
  );
}

/** @param {import("./types").Lists} lists */
function symbolsUsedIn({ occurrences, symbols }) {
  const uses = [...occurrences, ...symbols.flatMap((entry) => entry.relationships)];
  return new Set(uses.map(({ symbol }) => symbol));
}

module.exports = { Visitor, symbolsUsedIn };
