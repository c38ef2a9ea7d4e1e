// Divides a file into units: its statements, the members of its classes, and the tests in its suites.
// A unit's hash covers its text, and all in the same file that can change its part of the document.
"use strict";

const { createHash } = require("node:crypto");
const { isAmbient } = require("./ambient.js");
const { remember } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;
const { inheritedComments } = require("./inheritance.js");
const { numberedIn } = require("./numbers.js");
const { namesDeclaredBy, partsHolding } = require("./parts.js");
const { spelled } = require("./routes.js");
const { Scope, assignmentsIn, isImportOrExport } = require("./scopes.js");
const { surfaceOf } = require("./surface.js");
const { mentionsIn, visibleOf } = require("./visible.js");

/** Every unit may rest on every statement. Past so many such pairs, a file is not divided. */
const MAX_PAIRS = 2_000_000;
const HASH_CHARACTERS = 11;

/** @typedef {import("typescript").Node} Node */

/**
 * @typedef {object} Unit
 * @property {Node} node
 * @property {string} hash
 * @property {(() => Set<string>) | undefined} needs The keys that it rests on, if they are known.
 */

/**
 * A unit, or what other code can see of a statement.
 * @typedef {object} Piece
 * @property {string} digest
 * @property {Node[]} behind The statements that it rests on directly.
 * @property {() => Set<string>} keys
 */

class Divider {
  /** @type {Unit[]} */
  units = [];
  #file;
  #view;
  #checker;
  #assignments;
  #numbered;
  #pairs = 0;
  /** @type {Map<Node, Scope>} */
  #scopes = new Map();
  /** @type {Map<Node, Piece>} */
  #pieces = new Map();
  /** @type {Map<Scope, string>} */
  #labels = new Map();

  /**
   * @param {import("typescript").SourceFile} file
   * @param {import("./offers.js").View} view
   * @param {import("typescript").TypeChecker} checker
   */
  constructor(file, view, checker) {
    this.#file = file;
    this.#view = view;
    this.#checker = checker;
    this.#assignments = assignmentsIn(file);
    this.#numbered = [...numberedIn(file)].sort(([a], [b]) => b.pos - a.pos);
    this.#divide(file.statements, "");
  }

  /**
   * @param {readonly Node[]} statements
   * @param {string} label Tells this scope from every other in the file.
   * @param {Scope["around"]} [around]
   */
  #divide(statements, label, around) {
    const scope = new Scope(statements, this.#checker, around);
    this.#labels.set(scope, label);
    for (const statement of statements) this.#scopes.set(statement, scope);
    /** @type {Map<string, Node[]>} */
    const alike = new Map();
    for (const statement of statements) {
      const body = scope.groups.get(statement);
      if (body) {
        const { digest } = this.#seen(statement);
        const place = remember(alike, digest, () => []).push(statement);
        this.#divide(body.statements, `${digest}${place}`, { scope, statement });
      } else if (ts.isClassDeclaration(statement)) {
        for (const member of statement.members) this.#add(member, scope, statement);
      } else this.#add(statement, scope);
    }
  }

  /**
   * @param {Node} node
   * @param {Scope} scope
   * @param {import("typescript").ClassDeclaration} [owner] The class of a member.
   */
  #add(node, scope, owner) {
    const file = this.#file;
    const { character } = file.getLineAndCharacterOfPosition(node.getStart(file));
    let text = `${character} ${owner ? this.#seen(owner).digest : ""}${node.getFullText(file)}`;
    // What is declared twice under one name is shown with both comments.
    const kin = owner
      ? owner.members.filter((each) => nameOf(each) === nameOf(node))
      : scope.kinOf(node);
    for (const each of kin) if (each !== node) text += each.getFullText(file);
    for (let next; (next = this.#numbered.at(-1)) && next[0].pos < node.end; this.#numbered.pop())
      if (next[0].pos >= node.pos) text += next[1];
    const mentions = mentionsIn(node);
    const own = this.#piece(owner ?? node, scope, { text, mentions, declarations: [] });
    const statements = new Set(owner ? [owner, ...own.behind] : own.behind);
    // The set grows as it is walked.
    for (const statement of statements) {
      const { behind } = statement === node ? own : this.#seen(statement);
      for (const each of behind) statements.add(each);
      if ((this.#pairs += behind.length) > MAX_PAIRS) throw new RangeError("Too many statements.");
    }
    const pieces = [...statements.add(node)]
      .sort((a, b) => a.pos - b.pos)
      .map((each) => (each === node ? own : this.#seen(each)));
    const needs = () => {
      const keys = new Set(inheritedComments(node).inherited);
      for (const piece of pieces) for (const key of piece.keys()) keys.add(key);
      return keys;
    };
    const hash = hashOf(pieces.map(({ digest }) => digest).join());
    this.units.push({ node, hash, needs: isImportOrExport(node) ? undefined : needs });
  }

  /** @param {Node} statement */
  #seen(statement) {
    return remember(this.#pieces, statement, () => {
      const scope = /** @type {Scope} */ (this.#scopes.get(statement));
      return this.#piece(statement, scope, visibleOf(statement, this.#file, this.#view.lens));
    });
  }

  /**
   * @param {Node} statement
   * @param {Scope} scope
   * @param {import("./visible.js").Visible} visible
   * @returns {Piece}
   */
  #piece(statement, scope, { text, mentions, declarations }) {
    const [file, view] = [this.#file, this.#view];
    const routes = view.withJsx(mentions, file);
    const names = new Set([
      ...namesDeclaredBy(statement),
      ...declarations.filter((each) => each.getSourceFile() === file).flatMap(partsHolding),
      ...routes.map((route) => (route.specifier ? spelled(route) : (route.names[0] ?? ""))),
    ]);
    const { imports } = surfaceOf(file);
    const meanings = [...names].map(
      (name) =>
        `${name} ${spelled(imports.get(name))} ${this.#assignments.get(name)?.join() ?? ""}`,
    );
    /** @type {Set<string> | undefined} */
    let keys;
    return {
      digest: hashOf([this.#labels.get(scope), text, ...meanings].join()),
      behind: [...new Set(scope.behind(names))],
      keys: () => (keys ??= view.basesOf(routes, declarations, file)),
    };
  }
}

/**
 * Returns a file's units in their order. JavaScript has none, since any body there may declare
 * things. Nor has an ambient file, whose declarations merge with those of other files.
 * @param {import("typescript").SourceFile} file
 * @param {import("./offers.js").View} view
 * @param {import("typescript").TypeChecker} checker
 */
function unitsOf(file, view, checker) {
  if (file.flags & ts.NodeFlags.JavaScriptFile || isAmbient(file)) return [];
  try {
    return new Divider(file, view, checker).units;
  } catch {
    // The file is too large or too deep to divide, or the compiler gives up on it.
    return [];
  }
}

/** @param {Node} member */
function nameOf(member) {
  return ts.isNamedDeclaration(member) ? ts.getPropertyNameForPropertyNameNode(member.name) : "";
}

/** @param {string} text */
function hashOf(text) {
  return createHash("sha1").update(text).digest("base64").slice(0, HASH_CHARACTERS);
}

module.exports = { unitsOf };
