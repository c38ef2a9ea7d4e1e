// Spells the type that the compiler infers for a function's result. An edit to the body that leaves
// this as it was can change no other document.
"use strict";

const { ts } = require("./indexer.js").indexer;

const MAX_DEPTH = 6;

/** @typedef {import("typescript").Type} Type */
/** @typedef {import("typescript").Declaration} Declaration */
/** @typedef {{ text: string, declarations: Declaration[] }} Result */

/**
 * Returns the result's type and the declarations that it names. Returns undefined if names and
 * literals are not enough to spell it, or if it may depend on where the function is passed.
 * @param {import("typescript").SignatureDeclaration} node
 * @param {import("typescript").TypeChecker} checker
 * @param {import("./disk.js").Disk} disk
 * @returns {Result | undefined}
 */
function resultOf(node, checker, disk) {
  const signature = standsAlone(node) ? checker.getSignatureFromDeclaration(node) : undefined;
  if (!signature) return undefined;
  const speller = new Speller(checker, disk);
  try {
    const predicate = checker.getTypePredicateOfSignature(signature);
    const type = speller.spell(predicate?.type ?? signature.getReturnType(), 0);
    const text = `${predicate?.parameterName ?? ""}:${type}`;
    return speller.isExact ? { text, declarations: speller.declarations } : undefined;
  } catch {
    // The compiler gives up on some code, which the visitor has already reported.
    return undefined;
  }
}

/** @param {import("typescript").SignatureDeclaration} node */
function standsAlone(node) {
  const { parent } = node;
  if (ts.findAncestor(parent, ts.isFunctionLike)) return false;
  if (ts.isFunctionDeclaration(node) || ts.isClassLike(parent)) return true;
  return (ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent)) && !parent.type;
}

class Speller {
  isExact = true;
  /** @type {Declaration[]} */
  declarations = [];
  #checker;
  #disk;

  /**
   * @param {import("typescript").TypeChecker} checker
   * @param {import("./disk.js").Disk} disk
   */
  constructor(checker, disk) {
    this.#checker = checker;
    this.#disk = disk;
  }

  /**
   * @param {Type} type
   * @param {number} depth
   * @returns {string}
   */
  spell(type, depth) {
    if (!this.isExact || depth > MAX_DEPTH) return this.#giveUp();
    const all = (/** @type {readonly Type[]} */ types) =>
      types.map((each) => this.spell(each, depth + 1));
    const { aliasSymbol, aliasTypeArguments = [], flags } = type;
    if (aliasSymbol) return `${this.#name(aliasSymbol)}<${all(aliasTypeArguments).join()}>`;
    // A fresh literal widens when it is assigned.
    const kind = `${flags}${type.freshType === type ? "!" : ""}`;
    if (flags & ts.TypeFlags.EnumLike) return kind + this.#name(type.symbol);
    if (type.intrinsicName) return kind + type.intrinsicName;
    if (type.isLiteral()) return kind + JSON.stringify(type.value);
    if (type.isUnion()) {
      // The order of the members is only that in which the compiler met them.
      const members = all([...type.types, ...(type.origin ? [type.origin] : [])]).sort();
      return `(${members.join("|")})`;
    }
    if (type.isIntersection()) return `(${all(type.types).join("&")})`;
    if (flags & ts.TypeFlags.TypeParameter) return this.#parameter(type.symbol);
    if (isReference(type)) {
      const given = all(this.#checker.getTypeArguments(type));
      return `${this.#name(type.target.getSymbol())}<${given.join()}>`;
    }
    return type.isClassOrInterface() ? this.#name(type.symbol) : this.#giveUp();
  }

  /** @param {import("typescript").Symbol | undefined} symbol */
  #name(symbol) {
    const declarations = symbol?.declarations ?? [];
    this.declarations.push(...declarations);
    const [first] = declarations;
    if (!first) return this.#giveUp();
    const steps = [];
    /** @type {import("typescript").Node} */
    let node = first;
    for (; !ts.isSourceFile(node); node = node.parent) {
      if (ts.isModuleBlock(node)) continue;
      const holdsNames = ts.isModuleDeclaration(node) || ts.isEnumDeclaration(node);
      if (!ts.isNamedDeclaration(node) || !(node === first || holdsNames)) return this.#giveUp();
      steps.push(node.name.getText());
    }
    // Where the packages are installed differs from one machine to the next.
    const file = this.#disk.relative(node.fileName).replace(/^\.\..*\/node_modules\//, "");
    return JSON.stringify([file, ...steps]);
  }

  /**
   * A method's type parameter may have the name of its class's, so the owner's kind is added.
   * @param {import("typescript").Symbol} symbol
   */
  #parameter(symbol) {
    const [declaration] = symbol.declarations ?? [];
    return declaration ? `${declaration.parent.kind}'${symbol.name}` : this.#giveUp();
  }

  #giveUp() {
    this.isExact = false;
    return "";
  }
}

/** @type {(type: Type) => type is import("typescript").TypeReference} */
const isReference = (type) => Boolean(ts.getObjectFlags(type) & ts.ObjectFlags.Reference);

module.exports = { resultOf };
