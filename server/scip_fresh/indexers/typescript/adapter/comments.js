// Parses the documentation comments of installed packages only when one is asked for. Most of a
// program's text is such comments, and a document uses few of them.
"use strict";

const { ts } = require("./indexer.js").indexer;

/** @typedef {import("typescript").Node} Node */

/** @type {WeakSet<import("typescript").SourceFile>} */
const deferred = new WeakSet();
/** @type {WeakSet<Node>} */
const parsed = new WeakSet();

/**
 * Parses a declaration file, and leaves its comments for later.
 * @param {(how: import("typescript").CreateSourceFileOptions) => import("typescript").SourceFile | undefined} parse
 * @param {import("typescript").CreateSourceFileOptions} how
 */
function withoutComments(parse, how) {
  const file = parse({ ...how, jsDocParsingMode: ts.JSDocParsingMode.ParseNone });
  if (file) deferred.add(file);
  return file;
}

/** Has every symbol parse its comments before it answers for them. Call it once. */
function parseCommentsOnDemand() {
  const { prototype } = ts.objectAllocator.getSymbolConstructor();
  for (const method of /** @type {const} */ (["getDocumentationComment", "getJsDocTags"])) {
    prototype[method] = new Proxy(prototype[method], {
      apply(answer, /** @type {import("typescript").Symbol} */ symbol, /** @type {[]} */ given) {
        symbol.declarations?.forEach(parseAround);
        // A symbol would keep its comment, which may be inherited from a class that is edited later.
        const kept = symbol.documentationComment;
        const found = answer.apply(symbol, given);
        symbol.documentationComment = kept;
        return found;
      },
    });
  }
}

/**
 * A declaration's comment may stand before the statement or the function that it is a part of.
 * @param {Node} declaration
 */
function parseAround(declaration) {
  const file = declaration.getSourceFile();
  for (let node = declaration; deferred.has(file) && node !== file; node = node.parent) {
    if (parsed.has(node) || !ts.canHaveJSDoc(node)) continue;
    parsed.add(node);
    node.jsDoc = (ts.getJSDocCommentRanges(node, file.text) ?? []).flatMap(({ pos, end }) => {
      const comment = ts.parseIsolatedJSDocComment(file.text, pos, end - pos)?.jsDoc;
      return comment ? Object.assign(comment, { parent: node }) : [];
    });
  }
}

module.exports = { parseCommentsOnDemand, withoutComments };
