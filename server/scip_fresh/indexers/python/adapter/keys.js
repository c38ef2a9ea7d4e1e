// Names the things that a document can rest on. offers.js and needs.js meet in these keys.
"use strict";

const { Kind } = require("./bundle.js");
const { relativePath } = require("./paths.js");

/** @typedef {import("./pyright").Node} Node */

/**
 * Returns the keys of one file of the project.
 * @param {string} root
 * @param {string} file
 */
function keysOf(root, file) {
  const prefix = `${relativePath(root, file)}:`;
  return {
    /** What holds for the whole module, such as its name and its wildcard imports. */
    file: prefix,
    docstrings: `${prefix}"`,
    /** @type {(scope: Node, name: string) => string} A name in a module or a class. */
    name: (scope, name) => `${prefix}${qualifiedName(scope)}.${name}`,
    /** @type {(scope: Node) => string} All the names in a module or a class. */
    names: (scope) => `${prefix}${qualifiedName(scope)}.*`,
    /** @type {(scope: Node) => string} All the names in a class but those of its methods. */
    fields: (scope) => `${prefix}${qualifiedName(scope)}.=`,
    /** @type {(outermost: Node) => string} All that lies inside a function. */
    body: (outermost) => `${prefix}${qualifiedName(outermost)}()`,
  };
}

/**
 * Returns the key for which modules of this name exist, in whatever folder.
 * @param {string} name
 */
function moduleKey(name) {
  return `module ${name}`;
}

/**
 * Returns the key for which folders of this name hold any module, and so are packages of a kind.
 * @param {string} name
 */
function folderKey(name) {
  return `folder ${name}`;
}

/**
 * Returns the outermost function that is or holds a node.
 * @param {Node} node
 */
function outermostFunction(node) {
  let found;
  for (let up = /** @type {Node | undefined} */ (node); up; up = up.parent) {
    if (up.nodeType === Kind.Function) found = up;
  }
  return found;
}

/**
 * @param {Node} node
 * @returns {string}
 */
function qualifiedName(node) {
  const outer = node.parent ? qualifiedName(node.parent) : "";
  const isNamed = node.nodeType === Kind.Class || node.nodeType === Kind.Function;
  return isNamed ? `${outer}.${node.name.value}` : outer;
}

module.exports = { folderKey, keysOf, moduleKey, outermostFunction, qualifiedName };
