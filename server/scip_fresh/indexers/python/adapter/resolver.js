// Pyright's import resolver, changed in three ways. It knows the members of a workspace. It probes
// for names where it would list folders, because all that it looks at becomes an input. And it has
// none of the caches through which one import's result depends on those before it.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { normalised } = require("./layout.js");

/** @typedef {import("./pyright").ImportResult} ImportResult */
/** @typedef {import("./pyright").ModuleDescriptor} ModuleDescriptor */
/** @typedef {import("./pyright").ExecutionEnvironment} ExecutionEnvironment */

const MAY_IGNORE_CASE = process.platform !== "linux";
const FILE_SYSTEM = {
  existsSync: fs.existsSync,
  statSync: fs.statSync,
  readFileSync: fs.readFileSync,
  /** @param {string} folder */
  readdirEntriesSync: (folder) => fs.readdirSync(folder, { withFileTypes: true }),
  /** @param {string} file */
  getOriginalFilePath: (file) => file,
  isMappedFilePath: () => false,
};

/**
 * @param {import("./pyright").Bundle} bundle
 * @param {import("./pyright").ConfigOptions} config
 * @param {import("./layout").Layout} layout
 */
function createResolver(bundle, config, layout) {
  /** @type {Map<string, string>} */
  const kinds = new Map();
  /** @type {Map<string, ImportResult>} */
  const results = new Map();
  /** @type {string[]} The installed packages of the import that is being resolved. */
  let searchPaths = [];
  /** @type {string[] | undefined} The names that it takes. For `import *` there are none. */
  let importedNames;

  /** @param {string} file */
  function kindOf(file) {
    let kind = kinds.get(file);
    if (kind === undefined) kinds.set(file, (kind = probe(file)));
    return kind;
  }

  /**
   * Returns whether a member's source should be preferred to what an import has found so far.
   * @param {ImportResult} result
   */
  function isSecondBest(result) {
    const file = result.isImportFound ? result.resolvedPaths.at(-1) : "";
    if (!file) return true;
    const { kind, package: owner } = layout.placeOf(file);
    const isCopy = layout.memberNames.has(normalised(owner?.name ?? ""));
    return (kind === "installed" || kind === "stubs") && isCopy;
  }

  class Resolver extends bundle.importResolver.ImportResolver {
    /** @override @type {import("./pyright").ImportResolver["resolveImport"]} */
    resolveImport(file, environment, descriptor) {
      const key = JSON.stringify([path.dirname(file), descriptor]);
      let result = results.get(key);
      if (!result) results.set(key, (result = this.#resolve(file, environment, descriptor)));
      return result;
    }

    /** @type {import("./pyright").ImportResolver["resolveImport"]} */
    #resolve(file, environment, descriptor) {
      const result = this.#find(file, environment, descriptor);
      if (!result.isImportFound || result.resolvedPaths.at(-1)) return result;
      // The modules of a namespace package can each lie in another member or distribution.
      const submodules = (descriptor.importedSymbols ?? []).flatMap((name) => {
        const nameParts = [...descriptor.nameParts, name];
        const inner = this.#find(file, environment, {
          ...descriptor,
          nameParts,
          importedSymbols: undefined,
        });
        const found = inner.isImportFound && inner.resolvedPaths.at(-1);
        return found ? submodule(name, found) : [];
      });
      return { ...result, filteredImplicitImports: submodules };
    }

    /** @type {import("./pyright").ImportResolver["resolveImport"]} */
    #find(file, environment, descriptor) {
      const place = layout.placeOf(file);
      importedNames = descriptor.importedSymbols;
      searchPaths = place.kind === "stdlib" ? [] : place.environment.searchPaths;
      const result = super.resolveImport(file, environment, descriptor);
      const providers = layout.providers.get(descriptor.nameParts[0] ?? "");
      if (!providers || descriptor.leadingDots || !isSecondBest(result)) return result;
      searchPaths = [];
      const widened = { ...environment, extraPaths: [...environment.extraPaths, ...providers] };
      const other = this._resolveBestAbsoluteImport(file, widened, descriptor, true);
      const isBetter = other?.isImportFound && (!result.isImportFound || !isSecondBest(other));
      return isBetter ? this.filterImplicitImports(other, importedNames) : result;
    }

    /** @override */
    getPythonSearchPaths() {
      return searchPaths;
    }

    /** @override @param {string} file */
    getModuleNameForImport(file) {
      return { moduleName: layout.placeOf(file).module };
    }

    /** @override @param {string} file */
    fileExistsCached(file) {
      return kindOf(file) === "file";
    }

    /** @override @param {string} file */
    dirExistsCached(file) {
      return kindOf(file) === "folder";
    }

    /**
     * Compiled modules hold nothing to index, and only a listing could find them.
     * @override
     */
    _getFilesInDirectory() {
      return [];
    }

    /** @override @type {import("./pyright").ImportResolver["_findImplicitImports"]} */
    _findImplicitImports(_, folder, excluded) {
      const isWildcard = importedNames?.length === 0;
      const names = isWildcard ? this.#submodules(folder) : (importedNames ?? []);
      return [...new Set(names)].flatMap((name) => {
        const stems = [path.join(folder, name, "__init__"), path.join(folder, name)];
        const files = stems.flatMap((stem) => [`${stem}.pyi`, `${stem}.py`]);
        const file = files.find((each) => kindOf(each) === "file" && !excluded.includes(each));
        return file ? submodule(name, file) : [];
      });
    }

    /** @param {string} folder */
    #submodules(folder) {
      if (layout.children.has(folder) || layout.isPackage(folder))
        return layout.children.get(folder) ?? [];
      return this.readdirEntriesCached(folder)
        .map(({ name }) => name.replace(/\.pyi?$/, ""))
        .filter((name) => !name.includes(".") && name !== "__pycache__");
    }

    /**
     * A partial package of stubs leaves the modules that it lacks to the package itself.
     * @override @type {import("./pyright").ImportResolver["_resolveAbsoluteImport"]}
     */
    _resolveAbsoluteImport(...given) {
      const result = super._resolveAbsoluteImport(...given);
      const isLacking = !result.isImportFound && result.pyTypedInfo?.isPartiallyTyped;
      return isLacking ? { ...result, packageDirectory: undefined } : result;
    }

    /** @override */
    _lookUpResultsInCache() {
      return undefined;
    }

    /** @override @type {import("./pyright").ImportResolver["addResultsToCache"]} */
    addResultsToCache(_environment, _name, result, names) {
      this.cachedParentImportResults.reset();
      return this.filterImplicitImports({ ...result, importFailureInfo: [] }, names);
    }

    /** @override @param {string} stub */
    getSourceFilesFromStub(stub) {
      const source = stub.slice(0, -1);
      return kindOf(source) === "file" ? [source] : [];
    }
  }

  return new Resolver(FILE_SYSTEM, config, {});
}

/**
 * @param {string} name
 * @param {string} file
 */
function submodule(name, file) {
  return { name, path: file, isStubFile: file.endsWith(".pyi"), isNativeLib: false };
}

/**
 * Returns what lies at a path. As in Python, the case of its name must match on every disk.
 * @param {string} file
 */
function probe(file) {
  try {
    const status = fs.statSync(file, { throwIfNoEntry: false });
    if (!status || (MAY_IGNORE_CASE && isSpelledOtherwise(file))) return "";
    return status.isDirectory() ? "folder" : status.isFile() ? "file" : "";
  } catch {
    return "";
  }
}

/** @param {string} file */
function isSpelledOtherwise(file) {
  const last = (/** @type {string} */ each) => {
    const { dir, base, name } = path.parse(each);
    return name === "__init__" ? path.basename(dir) : base;
  };
  const [asked, real] = [last(file), last(fs.realpathSync.native(file))];
  return asked !== real && asked.toLowerCase() === real.toLowerCase();
}

module.exports = { createResolver };
