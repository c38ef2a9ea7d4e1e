// Holds Pyright's parsed files, and loads each only when something asks for it.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { Layout } = require("./layout.js");
const { createResolver } = require("./resolver.js");
const { ancestors, isInside } = require("./paths.js");

/** @typedef {import("./pyright").SourceFileInfo} SourceFileInfo */
/** @typedef {import("./pyright").ExecutionEnvironment} ExecutionEnvironment */

class Program {
  /** Whether modules that take all of each other's names were met. */
  #hasMetCycle = false;

  /**
   * @param {import("./pyright").Bundle} bundle
   * @param {import("../../node/protocol").Job<import("./settings").Settings>} job
   * @param {(file: string) => void} onImport Is told of each module that is looked into.
   */
  constructor(bundle, job, onImport) {
    const layout = (this.layout = new Layout(job));
    this.config = configure(bundle, job.settings, layout);
    const resolver = createResolver(bundle, this.config, layout);
    const pyright = (this.pyright = new bundle.program.Program(resolver, this.config));
    const add = pyright._addToSourceFileListAndMap.bind(pyright);
    // Left to itself, Pyright classes a file by the first import that reaches it.
    pyright._addToSourceFileListAndMap = (info) => {
      const file = info.sourceFile.getFilePath();
      const { kind, searchPath } = layout.placeOf(file);
      info.isTracked = true;
      info.sourceFile._isThirdPartyImport = kind === "installed" || kind === "stubs";
      info.sourceFile._isThirdPartyPyTypedPresent = ancestors(path.dirname(file))
        .filter((folder) => searchPath && isInside(path.dirname(folder), searchPath))
        .some((folder) => resolver.fileExistsCached(path.join(folder, "py.typed")));
      add(info);
    };
    const lookUp = pyright._lookUpImport;
    pyright._lookUpImport = (module) => {
      const file = typeof module === "string" ? pyright.getSourceFile(module) : undefined;
      if (file) onImport(file.getFilePath());
      if (file?._isBindingInProgress && this.#isOwn(file)) this.#hasMetCycle = true;
      return lookUp(module);
    };
  }

  /**
   * Returns a file, parsed and with its imports resolved.
   * @param {string} file
   */
  parsed(file) {
    const info = this.pyright.addInterimFile(file);
    this.pyright._parseFile(info);
    return info.sourceFile;
  }

  /**
   * Returns a file with its scopes built, and an evaluator that has seen nothing yet. What Pyright
   * infers for code that refers to itself depends on where it began, so no two documents share one.
   * @param {string} file
   */
  begin(file) {
    if (this.#hasMetCycle) this.#forgetBorrowedNames();
    const sourceFile = this.parsed(file);
    // Pyright takes a file that it cannot read or parse for an empty one.
    if (!sourceFile.getParseResults()?.text && fs.readFileSync(file).length) {
      throw new Error("it is too large or too deeply nested");
    }
    this.pyright.getBoundSourceFileInfo(file);
    return { sourceFile, evaluator: this.pyright._createNewEvaluator() };
  }

  /**
   * Has these files read again. None of them may be new or gone.
   * @param {string[]} files
   */
  reload(files) {
    for (const file of files) this.pyright.getSourceFile(file)?.markDirty();
    this.#forgetBorrowedNames();
  }

  /** Through `import *` and `other.__all__`, a module's scope holds names from other files. */
  #forgetBorrowedNames() {
    this.#hasMetCycle = false;
    for (const { sourceFile } of this.pyright._sourceFileList) {
      const parsed = this.#isOwn(sourceFile) ? sourceFile.getParseResults() : undefined;
      if (parsed?.containsWildcardImport || parsed?.text.includes(".__all__")) {
        sourceFile.markReanalysisRequired(true);
      }
    }
  }

  /** @param {import("./pyright").SourceFile} sourceFile */
  #isOwn(sourceFile) {
    return this.layout.placeOf(sourceFile.getFilePath()).kind === "project";
  }
}

/**
 * @param {import("./pyright").Bundle} bundle
 * @param {import("./settings").Settings} settings
 * @param {Layout} layout
 */
function configure(bundle, { pyright }, layout) {
  const config = new bundle.config.ConfigOptions(pyright.folder, "basic");
  // With no platform, the code for every platform is indexed.
  const host = { getPythonVersion: () => undefined, getPythonPlatform: () => undefined };
  config.initializeFromJson(pyright.values, "basic", console, undefined, host);
  config.useLibraryCodeForTypes = true;
  config.typeshedPath = layout.typeshed;
  config.stubPath ??= path.join(pyright.folder, "typings");
  const { PythonVersion, versionFromString } = bundle.versions;
  const installed = layout.environments[layout.top.environment]?.pythonVersion ?? "";
  const asked = typeof pyright.values["pythonVersion"] === "string" || installed;
  // A version that Pyright does not know is newer than all that it knows.
  const newest = asked ? PythonVersion.V3_12 : undefined;
  const chosen = asked === true ? config.defaultPythonVersion : versionFromString(installed);
  config.defaultPythonVersion = chosen ?? newest;
  const configured = config.findExecEnvironment.bind(config);
  /** @type {Map<string, ExecutionEnvironment>} */
  const environments = new Map();
  config.findExecEnvironment = (file) => {
    const folder = path.dirname(file);
    let environment = environments.get(folder);
    if (!environment) {
      const { kind, member } = layout.placeOf(file);
      const given = kind === "project" ? configured(file) : config.getDefaultExecEnvironment();
      const roots = member ? layout.rootsOf(member) : [];
      const own = [...(given.root ? [given.root] : []), ...given.extraPaths];
      // Of a member and one of the settings' `executionEnvironments`, the inner one comes first.
      const isInner = member && !isInside(given.root ?? "", member.folder);
      const [root, ...extraPaths] = new Set(isInner ? [...roots, ...own] : [...own, ...roots]);
      const isLibrary = kind !== "project" && kind !== "outside";
      environment = isLibrary
        ? { ...given, root: undefined, extraPaths: [] }
        : { ...given, root, extraPaths };
      environments.set(folder, environment);
    }
    return environment;
  };
  return config;
}

module.exports = { Program };
