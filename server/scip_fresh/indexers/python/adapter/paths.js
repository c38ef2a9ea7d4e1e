// Relates absolute paths to each other and to the names of modules. Nothing here reads the disk.
"use strict";

const path = require("node:path");

/**
 * @param {string} inner
 * @param {string} folder
 */
function isInside(inner, folder) {
  return (
    inner === folder || inner.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep)
  );
}

/**
 * Returns a path and the folders above it, nearest first.
 * @param {string} inner
 */
function ancestors(inner) {
  const found = [inner];
  for (let up = path.dirname(inner); up !== found.at(-1); up = path.dirname(up)) found.push(up);
  return found;
}

/**
 * @param {string[]} folders
 * @param {string} inner
 */
function deepest(folders, inner) {
  return folders.filter((each) => isInside(inner, each)).sort((a, b) => b.length - a.length)[0];
}

/**
 * @param {string} file
 * @param {string} root
 */
function moduleName(file, root) {
  const parts = file
    .slice(root.length)
    .replace(/\.pyi?$/, "")
    .split(path.sep)
    .filter(Boolean);
  return (parts.length > 1 && parts.at(-1) === "__init__" ? parts.slice(0, -1) : parts).join(".");
}

/**
 * Returns the last part of the name by which a file is imported.
 * @param {string} file
 */
function stemOf(file) {
  const { dir, name } = path.parse(file);
  return name === "__init__" ? path.basename(dir) : name;
}

/**
 * @param {string} root
 * @param {string} file
 */
function relativePath(root, file) {
  return file.slice(path.join(root, path.sep).length).replaceAll(path.sep, "/");
}

module.exports = { ancestors, deepest, isInside, moduleName, relativePath, stemOf };
