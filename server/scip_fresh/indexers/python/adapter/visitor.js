// scip-python's visitor, changed so that a symbol follows from its declaration alone.
//
// The stock visitor names a module as the import spells it, names an imported value after its type,
// and takes whatever lies under the project's folder, such as `.venv`, for part of the project.
// Each of these gives one definition several symbols, and leaves references that lead nowhere.
"use strict";

const { Category, Declared, Kind } = require("./bundle.js");
const { WatchedTable, noteFile } = require("./lookups.js");

/** @typedef {import("./pyright").Node} Node */
/** @typedef {import("./pyright").Declaration} Declaration */
/** @typedef {import("./pyright").ScipSymbol} ScipSymbol */
/** @typedef {import("./pyright").TreeVisitor} TreeVisitor */

const DEFINITION = 1;
const GLOBAL_STATEMENT = 1;

/** @param {import("./pyright").Bundle} bundle */
function defineVisitor({
  descriptors,
  nodeInfo,
  parseTree,
  scip,
  scopes,
  symbol: symbols,
  visitor,
}) {
  /** @param {Node} node */
  const fileOf = (node) => nodeInfo.getFileInfo(node).filePath;

  return class Visitor extends visitor.TreeVisitor {
    /** @type {Map<string, Node | string>} The node, or the module, of each symbol from outside. */
    outside = new Map();
    /** @type {Set<string>} */
    #defined = new Set();

    /**
     * @param {import("./pyright").VisitorConfig} config
     * @param {import("./layout").Layout} layout
     */
    constructor(config, layout) {
      super(config);
      this.layout = layout;
      this.file = config.sourceFile.getFilePath();
      this.projectPackage = this.#packageOf(this.file);
    }

    /** @override @param {Node} node */
    getPackageInfo(node) {
      return this.#packageOf(fileOf(node));
    }

    /**
     * This leaves a class without relationships, which `#define` then gives it.
     * @override
     */
    guessPackage() {
      return undefined;
    }

    /** @override */
    isStdlib() {
      return false;
    }

    /** @override @param {Declaration} declaration */
    getFunctionSymbol(declaration) {
      return this.getScipSymbol(declaration.node);
    }

    /** @override @param {Node} node */
    getScipSymbol(node) {
      const known = this.documentSymbols.get(node.id);
      if (known) return known;
      const file = fileOf(node);
      const { kind, module } = this.layout.placeOf(file);
      const made =
        this.#symbolByScope(node) ?? this.makeScipSymbol(this.#packageOf(file), module, node);
      // What lies inside a local, such as a lambda's parameter, is a local too.
      const symbol = /^(scip-python |local \d+$)/.test(made.value) ? made : this.#newLocal();
      this.documentSymbols.set(node.id, symbol);
      const isNew = kind !== "project" && !this.outside.has(symbol.value);
      if (isNew) this.outside.set(symbol.value, node);
      return symbol;
    }

    /** @override @param {Node} node */
    visitImportAs(node) {
      this.pushNewOccurrence(node.module, this.#importedModule(node.module));
      if (node.alias) {
        this.pushNewOccurrence(node.alias, this.getLocalForDeclaration(node.alias), DEFINITION);
      }
      return false;
    }

    /** @override @param {Node} node */
    visitImportFrom(node) {
      this.pushNewOccurrence(node.module, this.#importedModule(node.module));
      for (const name of node.imports) {
        const [declaration] = this.evaluator.getDeclarationsForNameNode(name.name) ?? [];
        const symbol = declaration && this.#imported(declaration);
        this.pushNewOccurrence(name, symbol ?? this.#unresolved(name));
      }
      return false;
    }

    /** @override @param {Node} node */
    visitName(node) {
      const all = this.evaluator.getDeclarationsForNameNode(node) ?? [];
      const first = all.find((each) => !isInString(each.node)) ?? all[0];
      if (node.value === "_" && (!first || this.#symbolOf(first).isLocal())) return true;
      if (!first) return this.#visitUndeclared(node);
      // A name that is first imported and then assigned, say, has a symbol for each.
      const own = all.find((each) => each.node === node || each.node.name === node);
      const ownSymbol = own && own !== first && own.type !== Declared.Alias && this.#symbolOf(own);
      const definesAnother =
        ownSymbol && !ownSymbol.isLocal() && !this.#defined.has(ownSymbol.value);
      const declaration = definesAnother ? own : first;
      if (declaration === own && own.type !== Declared.Alias) this.#define(node, own);
      else this.pushNewOccurrence(node, this.#symbolOf(declaration, node));
      return true;
    }

    /**
     * @param {Node} name
     * @param {Declaration} declaration
     */
    #define(name, declaration) {
      const { node } = declaration;
      const symbol = this.#symbolOf(declaration);
      this.#defined.add(symbol.value);
      if (node.nodeType !== Kind.Class) {
        if (node.parent?.nodeType === Kind.MemberAccess)
          this.emitSymbolInformationOnce(node, symbol);
        const body = node.nodeType === Kind.Function ? node : undefined;
        this.pushNewOccurrence(name, symbol, DEFINITION, body);
        return;
      }
      // The stock visitor documents a class only if it has no symbol for it yet.
      this.documentSymbols.delete(node.id);
      this.emitDeclaration(name, declaration);
      const information = this.document.symbols.at(-1);
      const bases = this.evaluator.getTypeOfClass(node)?.classType.details?.baseClasses ?? [];
      if (information?.symbol !== symbol.value) return;
      information.relationships = bases
        .flatMap(
          ({ category, details }) => (category === Category.Class && details?.declaration) || [],
        )
        .map((base) => this.getScipSymbol(base.node).value)
        .filter((base) => !base.endsWith(" builtins/object#") && !base.startsWith("local "))
        .map((base) => new scip.scip.Relationship({ symbol: base, is_implementation: true }));
    }

    /** @param {Node} node */
    #visitUndeclared(node) {
      const access = node.parent?.memberName === node ? node.parent : undefined;
      // In `a.b.f()`, after `import a.b`, nothing declares `b`.
      const module = access && this.#moduleOfType(this.evaluator.getType(access));
      if (module) this.pushNewOccurrence(node, module);
      return module ? true : this.emitNameWithoutDeclaration(node);
    }

    /**
     * @param {Declaration} declaration
     * @param {Node} [use]
     */
    #symbolOf(declaration, use) {
      const { node, type } = declaration;
      if (type === Declared.Intrinsic) return this.#newLocal();
      if (type !== Declared.Alias) return this.getScipSymbol(namedNode(node));
      const isOwnAlias =
        node.nodeType === Kind.ImportAs && node.alias && fileOf(node) === this.file;
      if (isOwnAlias && node.alias) return this.getLocalForDeclaration(node.alias);
      return (
        this.#imported(declaration) ?? this.#unresolved(node.isWildcardImport && use ? use : node)
      );
    }

    /** @param {Declaration} alias */
    #imported(alias) {
      const resolved = this.evaluator.resolveAliasDeclaration(alias, true, true);
      if (!resolved || resolved.type === Declared.Intrinsic) return undefined;
      if (resolved.type !== Declared.Alias) return this.getScipSymbol(namedNode(resolved.node));
      const isModule =
        !resolved.symbolName && resolved.loadSymbolsFromPath && !resolved.isUnresolved;
      return isModule && /\.pyi?$/.test(resolved.path) ? this.#module(resolved.path) : undefined;
    }

    /** @param {Node} name A module's name in an import. */
    #importedModule(name) {
      const found = nodeInfo.getImportInfo(name);
      const file = found?.isImportFound ? found.resolvedPaths.at(-1) : undefined;
      if (file) return this.#module(file);
      const spelled =
        ".".repeat(name.leadingDots) + name.nameParts.map((part) => part.value).join(".");
      const why = found?.isImportFound ? "namespace package" : "unable to resolve module";
      return this.getLocalForDeclaration(name, [`(module): ${spelled} [${why}]`]);
    }

    /** @param {import("./pyright").Type | undefined} type */
    #moduleOfType(type) {
      const isKnown = type?.category === Category.Module && type.fields instanceof WatchedTable;
      return isKnown ? this.#module(/** @type {WatchedTable} */ (type.fields).file) : undefined;
    }

    /** @param {string} file */
    #module(file) {
      const { kind, module } = this.layout.placeOf(file);
      const symbol = descriptors.makeModuleInit(this.#packageOf(file), module);
      if (kind !== "project") this.outside.set(symbol.value, module);
      return symbol;
    }

    /**
     * Returns the symbols that the stock visitor would give to two declarations, or make local
     * although other files can refer to them.
     * @param {Node} node
     * @returns {ScipSymbol | undefined}
     */
    #symbolByScope(node) {
      const { nodeType, parent } = node;
      if (nodeType === Kind.Function && parent) {
        return descriptors.makeMethod(this.getScipSymbol(parent), node.name.value);
      }
      if (nodeType === Kind.TypeParameter) return this.#newLocal();
      if (nodeType !== Kind.Name) return undefined;
      const owner = this.#ownerOf(node);
      return owner ? descriptors.makeTerm(this.getScipSymbol(owner), node.value) : this.#newLocal();
    }

    /** @param {Node} name Returns the module or class that a variable belongs to, if any. */
    #ownerOf(name) {
      if (name.parent?.memberName === name) return parseTree.getEnclosingClass(name);
      const scope = scopes.getScopeForNode(name);
      if (scope?.notLocalBindings.get(name.value) === GLOBAL_STATEMENT)
        return parseTree.getEnclosingModule(name);
      const holder = /** @type {WatchedTable | undefined} */ (scope?.symbolTable)?.node;
      return holder?.nodeType === Kind.Module || holder?.nodeType === Kind.Class
        ? holder
        : undefined;
    }

    /** @param {Node} node Returns one local for all the uses of an import that leads nowhere. */
    #unresolved(node) {
      const symbol = this.documentSymbols.get(node.id) ?? this.#newLocal();
      this.documentSymbols.set(node.id, symbol);
      return symbol;
    }

    #newLocal() {
      return symbols.ScipSymbol.local(this.counter.next());
    }

    /** @param {string} file */
    #packageOf(file) {
      noteFile(file);
      return this.layout.placeOf(file).package ?? this.stdlibPackage;
    }
  };
}

/** @param {Node} node */
function isInString({ nodeType }) {
  return nodeType === Kind.StringList || nodeType === Kind.String;
}

/**
 * Returns the node whose symbol a declaration has. The fields of `__slots__` and `namedtuple(...)`
 * are declared in strings, which have no symbols, so they lead to the name that is assigned.
 * @param {Node} node
 */
function namedNode(node) {
  if (node.nodeType === Kind.TypeAlias) return node.name;
  if (!isInString(node)) return node;
  let statement = node;
  while (statement.parent && statement.nodeType !== Kind.Assignment) statement = statement.parent;
  if (!statement.parent) return node;
  const target = statement.leftExpression;
  return target.nodeType === Kind.TypeAnnotation ? target.valueExpression : target;
}

module.exports = { defineVisitor };
