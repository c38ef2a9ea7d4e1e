// A member with no comment of its own is shown with that of the member it overrides.
"use strict";

const { commentTextOn } = require("./comments.js");
const { ts } = require("./indexer.js").indexer;

/** @typedef {import("typescript").Node} Node */

/**
 * Returns the comments on a file's members, and the names of the members that may inherit one.
 * @param {import("typescript").SourceFile} file
 */
function inheritedComments(file) {
  /** @type {[string, string][]} */
  const written = [];
  /** @type {string[]} */
  const inherited = [];
  /** @param {Node} node */
  const visit = (node) => {
    ts.forEachChild(node, visit);
    if (!ts.isClassLike(node) && !ts.isInterfaceDeclaration(node)) return;
    for (const member of node.members) {
      const name = member.name?.getText(file).replace(/["']/g, "");
      const comment = commentTextOn(member, file);
      if (name && comment) written.push([name, comment]);
      if (name && node.heritageClauses && (!comment || comment.includes("@"))) inherited.push(name);
    }
  };
  visit(file);
  return { written, inherited };
}

module.exports = { inheritedComments };
