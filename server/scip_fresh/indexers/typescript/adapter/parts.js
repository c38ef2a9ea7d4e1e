// Divides what other files can see of a file into parts, about one for each top-level name.
"use strict";

const { remember } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;
const { surfaceOf } = require("./surface.js");
const { visibleOf } = require("./visible.js");

/** All of a file's exports. */
const WHOLE = "(whole)";
/** What a file adds to the globals, or to other modules. */
const AMBIENT = "(ambient)";
/** The types that JavaScript declares or imports in comments. */
const COMMENTED = "(commented)";
/** Top-level statements that may narrow the type of a variable declared after them. */
const FLOW = "(flow)";

/** @typedef {import("typescript").Node} Node */
/** @typedef {import("typescript").SourceFile} SourceFile */
/** @typedef {import("./visible.js").Visible} Visible */

/**
 * Returns a function for each part, since most parts of most files are seen by no other.
 * @param {SourceFile} file It must have been bound.
 * @param {import("./visible.js").Lens} lens
 * @param {(owner: import("typescript").ClassDeclaration) => Visible} visibleClass
 */
function partsOf(file, lens, visibleClass) {
  /** @type {Map<string, (() => Visible)[]>} */
  const parts = new Map();
  /** @type {(names: string[], make: () => Visible) => void} */
  const add = (names, make) => {
    for (const name of new Set(names)) remember(parts, name, () => []).push(make);
  };
  const isScript = isGlobalScript(file);
  const isOpaque = surfaceOf(file).isOpaque && !isScript;
  const isJavaScript = ts.hasJSFileExtension(file.fileName);
  const lastValue = file.statements.findLast(holdsValue)?.pos ?? -1;
  const addedTo = isJavaScript ? additionsIn(file) : undefined;
  let followsFlow = false;

  for (const statement of file.statements) {
    if (ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement)) continue;
    if (ts.isAmbientModule(statement) || ts.isNamespaceExportDeclaration(statement)) {
      add([AMBIENT], () => ambientOf(statement, file, lens));
      continue;
    }
    const declared = namesDeclaredBy(statement);
    const names = declared.length ? declared : namesAssignedBy(statement);
    // JavaScript can add to a top-level name from inside any function.
    names.push(...(addedTo?.get(statement) ?? []));
    const isGlobal = (/** @type {string} */ name) =>
      isScript || file.jsGlobalAugmentations?.has(ts.escapeLeadingUnderscores(name));
    if (names.some(isGlobal)) names.push(AMBIENT);
    if (isOpaque) names.push(WHOLE);
    if (!declared.length && statement.pos < lastValue && !ts.isPrologueDirective(statement)) {
      names.push(FLOW);
      followsFlow = true;
    }
    const extras = [COMMENTED, ...(followsFlow && holdsValue(statement) ? [FLOW] : [])];
    const annotated = annotatedVariablesOf(statement);
    add(names, () => {
      const values = annotated.map(({ value }) => value);
      const isClass = ts.isClassDeclaration(statement) && !isJavaScript;
      const visible = isClass ? visibleClass(statement) : visibleOf(statement, file, lens, values);
      return {
        ...visible,
        mentions: [...visible.mentions, ...extras.map((name) => ({ names: [name] }))],
      };
    });
    for (const { name, value, mayNarrow } of annotated) {
      if (mayNarrow) add([initialValueOf(name)], () => visibleOf(value, file, lens));
    }
  }
  const comments = [...file.statements, file.endOfFileToken].flatMap((node) => node.jsDoc ?? []);
  for (const comment of isJavaScript ? comments.filter(declaresTypes) : []) {
    const names = [COMMENTED, ...(isScript ? [AMBIENT] : []), ...(isOpaque ? [WHOLE] : [])];
    add(names, () => visibleOf(comment, file, lens));
  }
  return parts;
}

/**
 * Names the parts that hold a declaration.
 * @param {Node} declaration
 */
function partsHolding(declaration) {
  const statement = ts.findAncestor(declaration, ({ parent }) => ts.isSourceFile(parent));
  return statement ? namesDeclaredBy(statement) : [];
}

/**
 * Names the part for the value of a variable whose type is written out. Only its own file sees it.
 * @param {string} name
 */
function initialValueOf(name) {
  return `${name}=`;
}

/**
 * Returns whether a file's top-level declarations are globals.
 * @param {SourceFile} file
 */
function isGlobalScript(file) {
  return (
    !ts.isExternalModule(file) && !file.commonJsModuleIndicator && !file.fileName.endsWith(".json")
  );
}

/**
 * @param {Node} statement
 * @param {SourceFile} file
 * @param {import("./visible.js").Lens} lens
 * @returns {Visible}
 */
function ambientOf(statement, file, lens) {
  const visible = visibleOf(statement, file, lens);
  const { mentions } = visible;
  if (!ts.isModuleDeclaration(statement)) return { ...visible, mentions: [{ names: [WHOLE] }] };
  const { name: specifier } = statement;
  if (!ts.isStringLiteral(specifier) || !ts.isExternalModule(file)) return visible;
  // What adds to a module has that module's exports in scope.
  const inside = mentions.flatMap((each) =>
    each.specifier ? [] : { specifier, names: each.names },
  );
  return { ...visible, mentions: [...mentions, ...inside, { specifier, names: [""] }] };
}

/**
 * Returns the names that a statement, or a part of a binding pattern, declares.
 * @param {Node} node
 * @returns {string[]}
 */
function namesDeclaredBy(node) {
  if (ts.isVariableStatement(node))
    return node.declarationList.declarations.flatMap(namesDeclaredBy);
  const isDefault =
    ts.isExportAssignment(node) ||
    (ts.canHaveModifiers(node) &&
      node.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.DefaultKeyword));
  const names = isDefault ? ["default"] : [];
  if (!ts.isNamedDeclaration(node)) return names;
  const { name } = node;
  if (ts.isObjectBindingPattern(name)) return name.elements.flatMap(namesDeclaredBy);
  if (ts.isArrayBindingPattern(name)) return name.elements.flatMap(namesDeclaredBy);
  return ts.isIdentifier(name) ? [...names, name.text] : names;
}

/**
 * Returns the names to which a statement that is no declaration may add, as `name.member = 1` does.
 * @param {Node} statement
 */
function namesAssignedBy(statement) {
  /** @type {string[]} */
  const names = [];
  /** @param {Node | undefined} target */
  const note = (target) => {
    while (target && ts.isAccessExpression(target)) target = target.expression;
    if (target) names.push(ts.isIdentifier(target) ? target.text : "this");
  };
  /** @param {Node} node */
  const visit = (node) => {
    if (ts.isVariableDeclaration(node) || ts.isFunctionDeclaration(node))
      names.push(...namesDeclaredBy(node));
    if (ts.isFunctionLike(node)) return;
    if (ts.isAssignmentExpression(node)) note(node.left);
    if (ts.isExpressionStatement(node) && ts.isAccessExpression(node.expression))
      note(node.expression);
    if (ts.isCallExpression(node) && ts.isBindableObjectDefinePropertyCall(node))
      note(node.arguments[0]);
    ts.forEachChild(node, visit);
  };
  visit(statement);
  return names;
}

/**
 * Returns the top-level names whose members each statement declares, as the binder found them.
 * @param {SourceFile} file
 */
function additionsIn(file) {
  /** @type {Map<Node | undefined, string[]>} */
  const added = new Map();
  for (const local of [
    ...(file.locals?.values() ?? []),
    ...(file.jsGlobalAugmentations?.values() ?? []),
  ]) {
    const symbols = [local, ...(local.declarations ?? []).flatMap(({ symbol }) => symbol ?? [])];
    const members = symbols.flatMap((each) => [
      ...(each.exports?.values() ?? []),
      ...(each.members?.values() ?? []),
    ]);
    for (const declaration of members.flatMap(({ declarations }) => declarations ?? [])) {
      const statement = ts.findAncestor(declaration, ({ parent }) => parent === file);
      remember(added, statement, () => []).push(ts.symbolName(local));
    }
  }
  return added;
}

/** @param {Node} statement */
function annotatedVariablesOf(statement) {
  const declarations = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations
    : [];
  return declarations.flatMap(({ name, type, initializer: value }) => {
    if (!type || !value || !ts.isIdentifier(name)) return [];
    // A value narrows the declared type only if that is a union.
    const mayNarrow = !(
      ts.isTypeLiteralNode(type) ||
      ts.isFunctionTypeNode(type) ||
      ts.isArrayTypeNode(type)
    );
    return { name: name.text, value, mayNarrow };
  });
}

/** @param {Node} statement */
function holdsValue(statement) {
  return ts.isVariableStatement(statement) || ts.isExportAssignment(statement);
}

/** @param {import("typescript").JSDoc} comment */
function declaresTypes({ tags }) {
  return tags?.some((tag) => ["typedef", "callback", "import", "enum"].includes(tag.tagName.text));
}

module.exports = {
  AMBIENT,
  COMMENTED,
  WHOLE,
  initialValueOf,
  isGlobalScript,
  namesAssignedBy,
  namesDeclaredBy,
  partsHolding,
  partsOf,
};
