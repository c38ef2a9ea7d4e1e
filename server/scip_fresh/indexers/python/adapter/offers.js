// Describes what other files can see of a module, key by key.
//
// A declaration means what its own text says, in the light of the statements that run before it.
// Other declarations matter only through their names, and whoever follows a name needs its key too.
// So its description is its text, a digest of the earlier statements that are not declarations, and
// for each name in it, how many of that name's declarations come first.
"use strict";

const { createHash } = require("node:crypto");
const { Declared, Kind } = require("./bundle.js");
const { folderKey, keysOf, moduleKey, outermostFunction, qualifiedName } = require("./keys.js");
const { Tokens } = require("./tokens.js");
const { relativePath, stemOf } = require("./paths.js");

/** @typedef {import("./pyright").Node} Node */

/** @type {Set<number>} */
const BRANCHING = new Set([Kind.If, Kind.Try, Kind.Except, Kind.With, Kind.Match, Kind.Case]);
/** @type {Set<number>} */
const LOOPS = new Set([Kind.For, Kind.While]);
// Pyright infers no return type, or none from a call's arguments, for a more complex function.
const INFERENCE_LIMITS = [32, 8];

/**
 * @param {import("./pyright").Bundle} bundle
 * @param {import("./layout").Layout} layout
 * @param {import("./pyright").SourceFile} sourceFile
 * @param {boolean} runsToItsEnd Is false if the module calls something that never returns.
 */
function offersOf({ evaluator, nodeInfo, parseTree, walker }, layout, sourceFile, runsToItsEnd) {
  const file = sourceFile.getFilePath();
  const keys = keysOf(layout.root, file);
  const parsed = /** @type {import("./pyright").ParseResults} */ (sourceFile.getParseResults());
  const module = parsed.parseTree;
  const tokens = new Tokens(parsed);
  const offers = namesOffered(layout.root, file);
  /** @type {(key: string, text: string) => void} */
  const offer = (key, text) => void (offers[key] = `${offers[key] ?? ""}\n${text}`);
  /** @type {Map<Node, string>} The description of each statement outside functions. */
  const statements = new Map();
  /** @type {Map<string, string>} All the `import a.b` statements that bind each name. */
  const imports = new Map();
  const scopes = [module];
  /** @type {string[]} */
  const wildcards = [];
  let earlier = "";

  /** @type {(node: Node, around: Node[], end?: number) => string} */
  function describe(node, around, end = node.start + node.length) {
    const order = [...tokens.names(node.start, end)].flatMap((name) =>
      around.map((scope) => {
        const all = nodeInfo.getScope(scope)?.symbolTable.get(name)?.getDeclarations() ?? [];
        return all.filter((each) => isOwn(each) && each.node.start < node.start).length;
      }),
    );
    return `${earlier} ${tokens.text(node.start, end)} ${order.join()}`;
  }

  /** @type {(node: Node, around: Node[], isConditional: boolean) => void} */
  function walk(node, around, isConditional) {
    const children = () => walker.getChildNodes(node).flatMap((child) => child ?? []);
    const { nodeType } = node;
    if (nodeType === Kind.Module || nodeType === Kind.Suite || nodeType === Kind.StatementList) {
      for (const child of children()) walk(child, around, isConditional);
    } else if (nodeType === Kind.Class) {
      statements.set(node, describe(node, around, node.suite.start));
      scopes.push(node);
      walk(node.suite, [...around, node], isConditional);
    } else if (nodeType === Kind.Function) {
      const complexity = nodeInfo.getCodeFlowComplexity(node);
      const traits = [
        complexity > evaluator.maxCodeComplexity,
        node.returnTypeAnnotation ? "" : INFERENCE_LIMITS.map((limit) => complexity < limit),
        nodeInfo.getDeclaration(node)?.isGenerator,
        parseTree.isSuiteEmpty(node.suite),
        tokens.typeCommentOf(node),
      ];
      statements.set(node, `${describe(node, around, node.suite.start)} ${traits.join()}`);
      offer(
        keys.body(node),
        `${statements.get(node) ?? ""} ${tokens.text(node.suite.start, node.start + node.length)}`,
      );
    } else if (BRANCHING.has(nodeType) || LOOPS.has(nodeType)) {
      // In a loop, later statements run before earlier ones.
      const opening = LOOPS.has(nodeType) ? describe(node, around) : tokens.keywordsOf(node);
      earlier = digest(`${earlier} ${opening}`);
      for (const child of children()) {
        walk(child, around, true);
        earlier = digest(`${earlier} ${child.nodeType}`);
      }
      statements.set(node, earlier);
    } else if (nodeType === Kind.Import) {
      for (const child of children()) {
        const name = child.module.nameParts[0]?.value ?? "";
        imports.set(name, `${imports.get(name) ?? ""} ${describe(child, [])}`);
      }
    } else if (nodeType === Kind.ImportFrom && !node.isWildcardImport) {
      statements.set(node, describe(node.module, []));
      for (const name of node.imports)
        statements.set(name, describe(node.module, []) + describe(name, []));
    } else if (!isIdle(node)) {
      const text = describe(node, around);
      statements.set(node, text);
      if (nodeType === Kind.ImportFrom) wildcards.push(text);
      // A call that never returns cuts off the rest of its branch.
      const mayStop =
        isConditional && tokens.text(node.start, node.start + node.length).includes("(");
      if (!declaresName(node) || mayStop) earlier = digest(text);
    }
  }

  /** @param {import("./pyright").Declaration} declaration */
  function describeDeclaration({ node, typeAnnotationNode: type }) {
    const around = outermostFunction(node);
    if (around && around !== node) {
      // Whoever infers the type of `self.x = ...` needs the whole function besides.
      const annotation = type ? tokens.source.slice(type.start, type.start + type.length) : "";
      return `${qualifiedName(around)} ${annotation}`;
    }
    if (node.nodeType === Kind.ImportAs) return imports.get(node.module.nameParts[0]?.value ?? "");
    let holder = node;
    while (holder.parent && !statements.has(holder)) holder = holder.parent;
    return statements.get(holder);
  }

  walk(module, [module], false);
  const exported = nodeInfo.getDunderAllInfo(module)?.names;
  for (const scope of scopes) {
    for (const [name, symbol] of nodeInfo.getScope(scope)?.symbolTable ?? []) {
      const declarations = symbol.getDeclarations().filter(isOwn);
      if (!declarations.length) continue;
      const text = `${symbol._flags} ${declarations.map(describeDeclaration).join("\n")}`;
      offer(keys.name(scope, name), text);
      offer(keys.names(scope), `${name} ${text}`);
      const isField =
        scope !== module && declarations.some(({ type }) => type !== Declared.Function);
      if (isField) offer(keys.fields(scope), `${name} ${text}`);
    }
  }
  for (const name of exported ?? []) offer(keys.name(module, name), "exported");
  if (exported) offer(keys.name(module, "__all__"), exported.join());
  const { moduleName, futureImports, diagnosticRuleSet } = nodeInfo.getFileInfo(module);
  const isTooComplex = nodeInfo.getCodeFlowComplexity(module) > evaluator.maxCodeComplexity;
  const whole = runsToItsEnd ? "" : parsed.text;
  const traits = [moduleName, [...futureImports], wildcards, !exported, isTooComplex, whole];
  offer(keys.file, JSON.stringify([traits, diagnosticRuleSet]));
  offer(keys.docstrings, tokens.docstrings());
  return offers;
}

/**
 * Returns the keys that say that a file is there.
 * @param {string} root
 * @param {string} file
 * @returns {Record<string, string>}
 */
function namesOffered(root, file) {
  const folders = relativePath(root, file).split("/").slice(0, -1);
  const keys = [moduleKey(stemOf(file)), ...folders.map(folderKey)];
  return Object.fromEntries(keys.map((key) => [key, ""]));
}

/**
 * Returns false for the names that Python itself gives a scope, and those from a wildcard import.
 * @param {import("./pyright").Declaration} declaration
 */
function isOwn({ type, node }) {
  return type !== Declared.Intrinsic && !node.isWildcardImport;
}

/** @param {Node} statement */
function isIdle({ nodeType }) {
  return nodeType === Kind.StringList || nodeType === Kind.Pass || nodeType === Kind.Ellipsis;
}

/**
 * Returns whether a statement does nothing but give a plain name a value or a type.
 * @param {Node} node
 * @returns {boolean}
 */
function declaresName(node) {
  if (node.nodeType === Kind.TypeAnnotation) return node.valueExpression.nodeType === Kind.Name;
  if (node.nodeType !== Kind.Assignment) return false;
  return node.leftExpression.nodeType === Kind.Name || declaresName(node.leftExpression);
}

/** @param {string} text */
function digest(text) {
  return createHash("sha1").update(text).digest("base64");
}

module.exports = { namesOffered, offersOf };
