// Numbers the declarations that have no unique name, such as the properties of object literals.
//
// scip-typescript counts them in the order in which they are asked for, so two tsconfigs disagree,
// and one edit renumbers the rest. Here a number is a hash of the names around the declaration.
"use strict";

const { remember } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;

/** All have one width, so that a name which ends in a digit cannot run into its number. */
const SMALLEST = 100_000;
const COUNT = 900_000;

/** @typedef {import("typescript").Node} Node */

/** @type {WeakMap<import("typescript").SourceFile, Map<Node, string>>} */
const byFile = new WeakMap();

/**
 * Returns the name and number of each declaration in a file that may need them.
 * @param {import("typescript").SourceFile} file
 */
function numberedIn(file) {
  return remember(byFile, file, () => {
    /** @type {Map<Node, string>} */
    const numbered = new Map();
    /** @type {Set<string>} */
    const taken = new Set();
    /** @type {Map<number, number>} */
    const seen = new Map();
    // Generated code can nest deeper than the stack allows, so this keeps its own.
    /** @type {[node: Node, around: number][]} */
    const pending = [[file, 0]];
    // A list that grows as it is walked goes level by level, which is as fixed an order as any.
    for (const [node, around] of pending) {
      const label = labelOf(node);
      const own = label ?? (ts.isNamedDeclaration(node) ? nameOf(node.name) : titleOf(node));
      const place = own === undefined ? around : hash(around, own);
      if (label !== undefined) {
        const earlier = seen.get(place) ?? 0;
        seen.set(place, earlier + 1);
        let number = hash(place, String(earlier)) % COUNT;
        // Past the last number they grow wider, so that there is always one to be had.
        while (taken.has(`${label}${SMALLEST + number}`)) number++;
        numbered.set(node, `${label}${SMALLEST + number}`);
        taken.add(`${label}${SMALLEST + number}`);
      }
      const enter = (/** @type {Node} */ child) => {
        if (child.kind > ts.SyntaxKind.LastToken) pending.push([child, place]);
      };
      ts.forEachChild(node, enter);
      if (node.flags & ts.NodeFlags.JavaScriptFile) node.jsDoc?.forEach(enter);
    }
    return numbered;
  });
}

/**
 * Returns the name of a declaration that other files can see although it lies where scip-typescript
 * has only local symbols: in a function, a union or an object literal, for example.
 * @param {Node} node
 */
function labelOf(node) {
  const kinds = ts.SyntaxKind;
  switch (node.kind) {
    case kinds.PropertyAssignment:
    case kinds.ShorthandPropertyAssignment:
      return /** @type {import("typescript").PropertyAssignment} */ (node).name.getText();
    case kinds.TypeLiteral:
      return "typeLiteral";
    case kinds.ObjectLiteralExpression:
      return "objectLiteral";
    case kinds.ClassDeclaration:
    case kinds.ClassExpression:
    case kinds.InterfaceDeclaration:
    case kinds.EnumDeclaration:
      return (
        nameOf(/** @type {import("typescript").NamedDeclaration} */ (node).name) ?? anonymous(node)
      );
    case kinds.FunctionDeclaration:
      return ts.isNamedDeclaration(node) ? undefined : "default";
    case kinds.ExportAssignment:
      return ts.isExportAssignment(node) && node.isExportEquals ? "export" : "default";
    case kinds.PropertyAccessExpression:
    case kinds.ElementAccessExpression:
    case kinds.BinaryExpression:
    case kinds.CallExpression:
    case kinds.JSDocTypedefTag:
    case kinds.JSDocCallbackTag:
    case kinds.JSDocPropertyTag:
      // These declare something only where the binder says so, as in `exports.name = value`.
      return node.symbol?.declarations?.includes(
        /** @type {import("typescript").Declaration} */ (node),
      )
        ? nameOf(definingName(node))
        : undefined;
    default:
      return undefined;
  }
}

/**
 * Returns the word at which a declaration is defined.
 * @param {Node} node
 * @returns {Node | undefined}
 */
function definingName(node) {
  if (ts.isBinaryExpression(node) && ts.isPropertyAccessExpression(node.left))
    return node.left.name;
  const name =
    !ts.isExportAssignment(node) &&
    ts.getNameOfDeclaration(/** @type {import("typescript").Declaration} */ (node));
  if (name && (ts.isNamedDeclaration(node) || !(ts.isClassLike(node) || ts.isFunctionLike(node))))
    return name;
  const keywords = ts.isExportAssignment(node)
    ? node.getChildren()
    : ts.canHaveModifiers(node)
      ? (ts.getModifiers(node) ?? [])
      : [];
  const wanted = [ts.SyntaxKind.DefaultKeyword, ts.SyntaxKind.ExportKeyword];
  return keywords.findLast((keyword) => wanted.includes(keyword.kind));
}

/** @param {Node | undefined} name */
function nameOf(name) {
  return name && (ts.isMemberName(name) || ts.isStringLiteralLike(name)) ? name.text : undefined;
}

/**
 * A test has no name but its title, which keeps a new one from renumbering what is in the others.
 * @param {Node} node
 */
function titleOf(node) {
  const first =
    ts.isCallExpression(node) && ts.isExpressionStatement(node.parent) && node.arguments[0];
  return first && ts.isStringLiteralLike(first) ? first.text : undefined;
}

/** @param {Node} node */
function anonymous(node) {
  return ts.isClassDeclaration(node) ? "default" : "class";
}

/**
 * FNV-1a, going on from an earlier hash.
 * @param {number} state
 * @param {string} text
 */
function hash(state, text) {
  state = Math.imul(state ^ 0x811c9dc5, 0x01000193);
  for (let i = 0; i < text.length; i++) state = Math.imul(state ^ text.charCodeAt(i), 0x01000193);
  return state >>> 2;
}

module.exports = { definingName, numberedIn };
