// Parses TypeScript's documentation comments only when one is asked for. Much of a program's text is
// such comments, and a document uses few of them. JavaScript's hold its types, so they cannot wait.
"use strict";

const { ts } = require("./indexer.js").indexer;

/** @typedef {import("typescript").Node} Node */

/** @type {WeakSet<import("typescript").SourceFile>} */
const deferred = new WeakSet();
/** @type {WeakSet<Node>} */
const parsed = new WeakSet();
/** @type {WeakSet<Node>} The declarations whose surroundings have been parsed. */
const prepared = new WeakSet();

/**
 * Parses a file, and leaves its comments for later.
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
 * A declaration's comment may stand before the statement or the function that it is a part of,
 * or before its value.
 * @param {Node} declaration
 */
function parseAround(declaration) {
  if (prepared.has(declaration)) return;
  prepared.add(declaration);
  const file = declaration.getSourceFile();
  const first =
    (ts.hasOnlyExpressionInitializer(declaration) && declaration.initializer) || declaration;
  for (let node = first; node !== file; node = node.parent) commentsOn(node, file);
}

/**
 * Returns the documentation comments that stand before a node.
 * @param {Node} node
 * @param {import("typescript").SourceFile} file
 */
function commentsOn(node, file) {
  if (deferred.has(file) && ts.canHaveJSDoc(node) && !parsed.has(node)) {
    parsed.add(node);
    node.jsDoc = rangesBefore(node, file).flatMap(({ pos, end }) => {
      const comment = ts.parseIsolatedJSDocComment(file.text, pos, end - pos)?.jsDoc;
      if (!comment) return [];
      // A link is looked up from where it stands.
      ts.setParentRecursive(comment, false);
      return Object.assign(comment, { parent: node });
    });
  }
  return node.jsDoc ?? [];
}

/**
 * Returns the text of the same comments, which takes no parsing.
 * @param {Node} node
 * @param {import("typescript").SourceFile} file
 */
function commentTextOn(node, file) {
  return rangesBefore(node, file)
    .map(({ pos, end }) => file.text.slice(pos, end))
    .join();
}

/**
 * @param {Node} node
 * @param {import("typescript").SourceFile} file
 */
function rangesBefore(node, file) {
  return (ts.canHaveJSDoc(node) && ts.getJSDocCommentRanges(node, file.text)) || [];
}

module.exports = { commentTextOn, commentsOn, parseCommentsOnDemand, withoutComments };
