// Reduces a piece of syntax to what other files can see of it: its shape, less the layout, the
// comments and the bodies that cannot change a type, and the names that it mentions.
"use strict";

const { commentTextOn, commentsOn } = require("./comments.js");
const { ts } = require("./indexer.js").indexer;
const { numberedIn } = require("./numbers.js");

/** In JavaScript a function's body declares things, and these are the words with which it can. */
const MAY_DECLARE = /\b(?:this|exports|prototype|arguments)\b|@(?:typedef|callback|import)\b/;

/** Between two nodes, these say nothing that the shape of the tree does not. */
const LAYOUT = /\/\/.*|\/\*[^]*?\*\/|[\s,;|&]+/g;

/** @typedef {import("typescript").Node} Node */
/** @typedef {import("./surface.js").Route} Route */

/**
 * What the checker can tell of a function whose result is inferred.
 * @typedef {object} Lens
 * @property {(node: import("typescript").SignatureDeclaration) => import("./results.js").Result | undefined} resultOf
 *   What it returns, if that may stand in for its body.
 * @property {(body: import("typescript").Block) => Set<Node>} idleIn
 */

/**
 * @typedef {object} Visible
 * @property {string} text
 * @property {readonly Route[]} mentions
 * @property {readonly Node[]} declarations Those that the inferred results name, in any file.
 */

/** Stands for whatever JSX in this file is compiled to. */
const JSX = "(jsx)";

/** @type {WeakMap<Node, Visible>} Of the nodes whose syntax alone decides it. */
const known = new WeakMap();

/**
 * @param {Node} top
 * @param {import("typescript").SourceFile} file
 * @param {Lens} lens
 * @param {Node[]} [left] Parts of `top` to leave out.
 * @returns {Visible}
 */
function visibleOf(top, file, lens, left = []) {
  let isPlain = !left.length;
  const earlier = isPlain && known.get(top);
  if (earlier) return earlier;
  const isJavaScript = ts.hasJSFileExtension(file.fileName);
  const numbered = numberedIn(file);
  const hidden = new Set(left);
  /** @type {Route[]} */
  const mentions = [];
  /** @type {Node[]} */
  const declarations = [];
  let text = "";
  /** @param {import("typescript").FunctionLikeDeclaration} node */
  const spellResult = (node) => {
    isPlain = false;
    const result = lens.resultOf(node);
    declarations.push(...(result?.declarations ?? []));
    const { body, asteriskToken } = node;
    if (!result && !isJavaScript && !asteriskToken && body && ts.isBlock(body))
      for (const statement of lens.idleIn(body)) hidden.add(statement);
    return result?.text;
  };
  /** @param {Node} node */
  const visit = (node) => {
    if (hidden.has(node)) return;
    if (!isJavaScript) text += noticesOn(node, file);
    for (const comment of (isJavaScript && node.jsDoc) || []) {
      text += file.text.slice(comment.pos, comment.end);
      visit(comment);
    }
    const outline = outlineOf(node, file, spellResult);
    if (outline !== undefined) {
      text += `(${outline})`;
      if (outline.includes(JSX)) mentions.push({ names: [JSX] });
      return;
    }
    noteMention(node, file, mentions);
    if (ts.isToken(node)) {
      text += `(${node.getText(file)})`;
      return;
    }
    text += `(${node.kind}${numbered.get(node) ?? ""}`;
    let position = node.pos;
    /** @param {number} end */
    const addWordsUpTo = (end) => {
      const words = position < end ? file.text.slice(position, end) : "";
      // Only its semicolons tell the parts of a loop's head apart.
      text += words && (ts.isForStatement(node) ? words.trim() : words.replace(LAYOUT, ""));
    };
    ts.forEachChild(node, (child) => {
      addWordsUpTo(child.pos);
      visit(child);
      position = child.end;
    });
    addWordsUpTo(node.end);
    text += ")";
  };
  visit(top);
  const visible = { text, mentions, declarations };
  if (isPlain) known.set(top, visible);
  return visible;
}

/**
 * Returns all that a file or a part of one mentions, in bodies too.
 * @param {Node} top
 */
function mentionsIn(top) {
  const file = top.getSourceFile();
  const isJavaScript = ts.hasJSFileExtension(file.fileName);
  /** @type {Route[]} */
  const mentions = [];
  /** @param {Node} node */
  const visit = (node) => {
    if (isJavaScript) node.jsDoc?.forEach(visit);
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) {
      if (node.parent === file) return;
    }
    if (isJsx(node)) mentions.push({ names: [JSX] });
    noteMention(node, file, mentions);
    ts.forEachChild(node, visit);
  };
  visit(top);
  return mentions;
}

/**
 * @param {Node} node
 * @param {import("typescript").SourceFile} file
 * @param {Route[]} mentions
 */
function noteMention(node, file, mentions) {
  if (ts.isIdentifier(node)) {
    if (isUse(node)) mentions.push({ names: [node.text, ...membersAfter(node)] });
  } else if (node.kind === ts.SyntaxKind.ThisKeyword || ts.isThisTypeNode(node)) {
    mentions.push({ names: ["this", ...membersAfter(node)] });
  } else if (node.kind === ts.SyntaxKind.SuperKeyword) {
    mentions.push({ names: ["super", ...membersAfter(node)] });
  } else if (ts.isStringLiteralLike(node) && file.imports.includes(node)) {
    const { parent } = node.parent;
    let first = ts.isImportTypeNode(parent) ? parent.qualifier : undefined;
    while (first && ts.isQualifiedName(first)) first = first.left;
    mentions.push({ specifier: node, names: first ? [first.text, ...membersAfter(first)] : [] });
  }
}

/**
 * Returns whether an identifier is looked up in a scope, unlike a member's or a declaration's name.
 * @param {import("typescript").Identifier} node
 */
function isUse(node) {
  const { parent } = node;
  if (ts.isQualifiedName(parent)) return parent.left === node;
  if (ts.isShorthandPropertyAssignment(parent) || ts.isExportSpecifier(parent)) return true;
  return !ts.isNamedDeclaration(parent) || parent.name !== node;
}

/** @param {Node} node */
function membersAfter(node) {
  const names = [];
  for (; ; node = node.parent) {
    const { parent } = node;
    if (ts.isPropertyAccessExpression(parent) && parent.expression === node)
      names.push(parent.name.text);
    else if (ts.isQualifiedName(parent) && parent.left === node) names.push(parent.right.text);
    else return names;
  }
}

/**
 * Returns the little that matters of a node which can be left out, or undefined if it cannot be.
 * @param {Node} node
 * @param {import("typescript").SourceFile} file
 * @param {(node: import("typescript").FunctionLikeDeclaration) => string | undefined} spellResult
 */
function outlineOf(node, file, spellResult) {
  // Every element has the same type, whatever is in it.
  if (isJsx(node)) return JSX;
  const { parent } = node;
  if (ts.isPropertyDeclaration(parent))
    return parent.type && parent.initializer === node ? "" : undefined;
  if (!ts.isFunctionLike(parent) || !("body" in parent) || parent.body !== node) return undefined;
  if (ts.hasJSFileExtension(file.fileName) && MAY_DECLARE.test(node.getText(file)))
    return undefined;
  if (ts.isConstructorDeclaration(parent)) {
    const isInferred = (/** @type {Node} */ member) =>
      ts.isPropertyDeclaration(member) && !member.type && !member.initializer;
    return parent.parent.members.some(isInferred) ? undefined : "{}";
  }
  if (ts.isSetAccessor(parent) || ts.getEffectiveReturnTypeNode(parent)) return "{}";
  if (implementsOverloads(parent)) return "{}";
  return constantResultsOf(parent, file) ?? spellResult(parent);
}

/**
 * Returns a stand-in for a body that returns only constants.
 * @param {import("typescript").FunctionLikeDeclaration} node
 * @param {import("typescript").SourceFile} file
 */
function constantResultsOf({ asteriskToken, body, flags }, file) {
  if (asteriskToken || !body || !ts.isBlock(body)) return undefined;
  /** @type {(string | undefined)[]} */
  const results = [String(flags & ts.NodeFlags.HasImplicitReturn)];
  ts.forEachReturnStatement(body, ({ expression }) => {
    results.push(expression ? constantOf(expression, file) : "");
  });
  return results.includes(undefined) ? undefined : `{${[...new Set(results)].join()}}`;
}

/**
 * Callers see only the signatures that stand directly before such a function.
 * @param {Node} node
 */
function implementsOverloads(node) {
  const isOverload = (/** @type {Node} */ each) =>
    each.end === node.pos && each.kind === node.kind && !("body" in each && each.body);
  return node.symbol?.declarations?.some(isOverload) ?? false;
}

/**
 * Returns a stand-in for an expression whose type depends on nothing around it.
 * @param {Node} node
 * @param {import("typescript").SourceFile} file
 * @returns {string | undefined}
 */
function constantOf(node, file) {
  if (isJsx(node)) return JSX;
  if (ts.isParenthesizedExpression(node) && !commentTextOn(node, file))
    return constantOf(node.expression, file);
  if (ts.isConditionalExpression(node)) {
    const [first, second] = [constantOf(node.whenTrue, file), constantOf(node.whenFalse, file)];
    return first && second && `${first}|${second}`;
  }
  const { NullKeyword, TrueKeyword, FalseKeyword } = ts.SyntaxKind;
  const isLiteral =
    ts.isLiteralExpression(node) || [NullKeyword, TrueKeyword, FalseKeyword].includes(node.kind);
  return isLiteral ? node.getText(file) : undefined;
}

/** @param {Node} node */
function isJsx(node) {
  return ts.isJsxElement(node) || ts.isJsxSelfClosingElement(node) || ts.isJsxFragment(node);
}

/**
 * Each reference to what is deprecated carries the notice.
 * @param {Node} node
 * @param {import("typescript").SourceFile} file
 */
function noticesOn(node, file) {
  if (ts.isToken(node) || !commentTextOn(node, file).includes("@deprecated")) return "";
  const tags = commentsOn(node, file)
    .flatMap((each) => each.tags ?? [])
    .filter(ts.isJSDocDeprecatedTag);
  return tags.map(({ pos, end }) => file.text.slice(pos, end)).join();
}

module.exports = { JSX, mentionsIn, visibleOf };
