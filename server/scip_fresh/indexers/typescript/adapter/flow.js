// Tells which statements can affect the types around them.
"use strict";

const { remember } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;

/** @typedef {import("typescript").Node} Node */
/** @typedef {import("typescript").TypeChecker} Checker */

/**
 * Returns whether a call may run in place, fill an array, assert something or never return.
 * @param {import("typescript").CallExpression} call
 * @param {Checker} checker
 * @param {boolean} ifUnknown The answer for a callee that this program cannot find.
 */
function mayNarrow(call, checker, ifUnknown) {
  const callee = ts.skipParentheses(call.expression);
  if (ts.isFunctionLike(callee)) return true;
  if (ts.isPropertyAccessExpression(callee) && ["push", "unshift"].includes(callee.name.text))
    return true;
  if (!ts.isDottedName(callee)) return false;
  const type = checker.getTypeAtLocation(callee);
  if (type.intrinsicName === "error") return ifUnknown;
  return type
    .getNonNullableType()
    .getCallSignatures()
    .some(({ declaration }) => {
      const result = declaration && ts.getEffectiveReturnTypeNode(declaration);
      if (result && ts.isTypePredicateNode(result)) return result.assertsModifier !== undefined;
      return Boolean(result && checker.getTypeFromTypeNode(result).flags & ts.TypeFlags.Never);
    });
}

/**
 * Returns the statements of a body on which its result cannot depend, such as a line of logging.
 * @param {import("typescript").Block} body
 * @param {Checker} checker
 */
function idleIn(body, checker) {
  const idle = statementsIn(body);
  const all = new Set(idle);
  /** @type {Map<string, Node[]>} The statements that matter once a name does. */
  const byName = new Map();
  /** @type {Set<Node>} It grows as it is walked. */
  const needed = new Set();
  for (const statement of all) {
    const names = namesTouchedBy(statement, all, checker);
    if (!names) needed.add(statement);
    for (const name of names ?? []) remember(byName, name, () => []).push(statement);
  }
  for (const statement of needed) {
    idle.delete(statement);
    const around = ts.findAncestor(statement.parent, (each) => all.has(each));
    if (around) needed.add(around);
    for (const name of ownNodesOf(statement, all).flatMap(nameOf)) {
      for (const each of byName.get(name) ?? []) needed.add(each);
      byName.delete(name);
    }
  }
  return idle;
}

/**
 * Returns a body's statements at any depth, but none of a function or a class inside it.
 * @param {Node} body
 */
function statementsIn(body) {
  /** @type {Set<Node>} */
  const statements = new Set();
  /** @param {Node} node */
  const visit = (node) => {
    if (ts.isStatement(node)) statements.add(node);
    if (!ts.isExpression(node) && !ts.isFunctionLike(node) && !ts.isClassLike(node))
      ts.forEachChild(node, visit);
  };
  ts.forEachChild(body, visit);
  return statements;
}

/**
 * Returns the names whose types a statement can change, or undefined if it can change more.
 * @param {Node} statement
 * @param {Set<Node>} all
 * @param {Checker} checker
 */
function namesTouchedBy(statement, all, checker) {
  const nodes = ownNodesOf(statement, all);
  if (nodes.some(runsInPlace)) return undefined;
  const isBranching = ts.isIfStatement(statement) || ts.isForInOrOfStatement(statement);
  if (isBranching || ts.isBlock(statement) || ts.isTryStatement(statement))
    return nodes.flatMap(nameOf);
  if (ts.isExpressionStatement(statement)) {
    const { expression } = statement;
    const isPlain = ts.isCallExpression(expression)
      ? !mayNarrow(expression, checker, true)
      : ts.isAssignmentExpression(expression) || ts.isAwaitExpression(expression);
    if (!isPlain) return undefined;
  } else if (!ts.isVariableStatement(statement) && !ts.isFunctionDeclaration(statement)) {
    return undefined;
  }
  return nodes.filter((node) => isWritten(node) || isDeclared(node)).flatMap(nameOf);
}

/**
 * Returns all that is in a statement, apart from the statements that it holds.
 * @param {Node} statement
 * @param {Set<Node>} all
 */
function ownNodesOf(statement, all) {
  const nodes = [statement];
  // The list grows as it is walked.
  for (const node of nodes)
    ts.forEachChild(node, (child) => {
      if (!all.has(child)) nodes.push(child);
    });
  return nodes;
}

/** @param {Node} node */
function nameOf(node) {
  if (ts.isIdentifier(node)) return [node.text];
  const isSelf =
    node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.SuperKeyword;
  return isSelf ? ["this"] : [];
}

/** @param {Node} node */
function runsInPlace(node) {
  return ts.isCallExpression(node) && ts.isFunctionLike(ts.skipParentheses(node.expression));
}

/**
 * Returns whether this, or a member of it, is assigned, deleted or filled as an array is.
 * @param {Node} node
 */
function isWritten(node) {
  const leadsOn = (/** @type {Node} */ { parent }) =>
    ts.isAccessExpression(parent) ||
    ts.isParenthesizedExpression(parent) ||
    ts.isNonNullExpression(parent);
  while (leadsOn(node)) node = node.parent;
  const isFilled =
    ts.isPropertyAccessExpression(node) && ["push", "unshift"].includes(node.name.text);
  return isFilled || ts.isAssignmentTarget(node) || ts.isDeleteExpression(node.parent);
}

/** @param {Node} node */
function isDeclared(node) {
  const { parent } = node;
  const declares =
    ts.isVariableDeclaration(parent) ||
    ts.isBindingElement(parent) ||
    ts.isFunctionDeclaration(parent);
  return declares && parent.name === node;
}

module.exports = { idleIn, mayNarrow };
