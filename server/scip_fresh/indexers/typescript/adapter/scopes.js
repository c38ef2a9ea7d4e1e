// Says which statements of a file can give a meaning to a piece of it.
"use strict";

const { remember } = require("./disk.js");
const { mayNarrow } = require("./flow.js");
const { ts } = require("./indexer.js").indexer;
const { namesAssignedBy, namesDeclaredBy } = require("./parts.js");

/** @typedef {import("typescript").Node} Node */

/** The statements of a file, or of a callback that groups others, as a suite of tests does. */
class Scope {
  /** @type {Map<string, Node[]>} The statements that declare or assign each name. */
  #byName = new Map();
  /** @type {Node[]} Those that may narrow any type, or end the flow. */
  #flow = [];
  /** @type {Map<Node, import("typescript").Block>} The statements that hold a scope of their own. */
  groups = new Map();

  /**
   * @param {readonly Node[]} statements
   * @param {import("typescript").TypeChecker} checker
   * @param {{ scope: Scope, statement: Node }} [around]
   */
  constructor(statements, checker, around) {
    this.around = around;
    for (const statement of statements) {
      if (isImportOrExport(statement)) continue;
      const declared = namesDeclaredBy(statement);
      for (const name of new Set([...declared, ...namesAssignedBy(statement)]))
        remember(this.#byName, name, () => []).push(statement);
      const call = ts.isExpressionStatement(statement) ? statement.expression : undefined;
      if (call && ts.isCallExpression(call) && !mayNarrow(call, checker, false)) {
        const body = callbackOf(statement);
        if (body?.statements.some(callbackOf)) this.groups.set(statement, body);
      } else if (!declared.length) this.#flow.push(statement);
    }
  }

  /**
   * Returns the statements that add to what this one declares, or declare what it adds to.
   * @param {Node} statement
   */
  kinOf(statement) {
    const about = (/** @type {string} */ name) => this.#byName.get(name) ?? [];
    const declaring = namesAssignedBy(statement)
      .flatMap(about)
      .filter((each) => namesDeclaredBy(each).length);
    return [...namesDeclaredBy(statement).flatMap(about), ...declaring];
  }

  /**
   * Returns the statements, here and in the scopes around, on which code with these names rests.
   * @param {Iterable<string>} names
   * @returns {Node[]}
   */
  behind(names) {
    const own = [...names].flatMap((name) => this.#byName.get(name) ?? []);
    const outer = this.around ? [this.around.statement, ...this.around.scope.behind(names)] : [];
    return [...own, ...this.#flow, ...outer];
  }
}

/** @param {Node} statement */
function isImportOrExport(statement) {
  return ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement);
}

/**
 * Returns the body of the function with which a statement's call ends.
 * @param {Node} statement
 */
function callbackOf(statement) {
  const call = ts.isExpressionStatement(statement) ? statement.expression : undefined;
  const last = call && ts.isCallExpression(call) ? call.arguments.at(-1) : undefined;
  const isFunction = last && (ts.isArrowFunction(last) || ts.isFunctionExpression(last));
  return isFunction && ts.isBlock(last.body) ? last.body : undefined;
}

/**
 * A variable stays narrowed inside a closure only if nothing assigns to it later, or from another
 * function. So this notes, for each name, how deep in functions each assignment lies.
 * @param {import("typescript").SourceFile} file
 */
function assignmentsIn(file) {
  /** @type {Map<string, number[]>} */
  const depths = new Map();
  let depth = 0;
  /** @param {Node} node */
  const visit = (node) => {
    if (ts.isIdentifier(node) && ts.isAssignmentTarget(node))
      remember(depths, node.text, () => []).push(depth);
    const step = ts.isFunctionLike(node) ? 1 : 0;
    depth += step;
    ts.forEachChild(node, visit);
    depth -= step;
  };
  visit(file);
  return depths;
}

module.exports = { Scope, assignmentsIn, isImportOrExport };
