// Tests paths against the patterns that exclusions.py made.
"use strict";

/**
 * @param {[pattern: string, excludes: boolean][]} expressions
 * @param {string} relative A path from the project's folder, with `/` between its parts.
 */
function isExcluded(expressions, relative) {
  return expressions.findLast(([pattern]) => new RegExp(pattern).test(relative))?.[1] ?? false;
}

module.exports = { isExcluded };
