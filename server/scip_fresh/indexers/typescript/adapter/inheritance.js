// A member with no comment of its own is shown with that of the member it overrides.
"use strict";

const { commentTextOn } = require("./comments.js");
const { ts } = require("./indexer.js").indexer;

/** @typedef {import("typescript").Node} Node */

/**
 * Returns the comment on each member, and the members that may inherit one. Both are given as keys.
 * @param {Node} top A file, or a part of one.
 */
function inheritedComments(top) {
  const file = top.getSourceFile();
  /** @type {[string, string][]} */
  const written = [];
  /** @type {string[]} */
  const inherited = [];
  /** @param {Node} node */
  const visit = (node) => {
    ts.forEachChild(node, visit);
    const isParameter = ts.isParameterPropertyDeclaration(node, node.parent);
    if (!isParameter && !ts.isClassElement(node) && !ts.isTypeElement(node)) return;
    const owner = isParameter ? node.parent.parent : node.parent;
    const name = node.name?.getText(file).replace(/["']/g, "");
    if (!name || !(ts.isClassLike(owner) || ts.isInterfaceDeclaration(owner))) return;
    // A parameter is described in its constructor's comment too.
    const comment =
      commentTextOn(node, file) + (isParameter ? commentTextOn(node.parent, file) : "");
    if (comment) written.push([`docs ${name}`, comment]);
    if (owner.heritageClauses && (isParameter || !comment || comment.includes("@")))
      inherited.push(`docs ${name}`);
  };
  visit(top);
  return { written, inherited };
}

module.exports = { inheritedComments };
