// Reads a tsconfig or a jsconfig, through TypeScript's own parser.
"use strict";

const { posix } = require("node:path");
const { only } = require("../../node/trace.js");
const { remember } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;
const { outputFoldersOf } = require("./outputs.js");

const DECLARATIONS = [".d.ts", ".d.mts", ".d.cts"];
const NO_INPUTS = [18002, 18003];
const INVALID_CHOICE = 6046;
/** Looking for these names, unlike listing the folder, makes no other JSON file an input. */
const VARIANTS =
  "app lib src server web worker node test tests spec vitest jest e2e storybook scripts tools".split(
    " ",
  );
const DECLARES_GLOBALS = /^\s*(?:declare\s+(?:global|module)|export\s+as\s+namespace)\b/m;
const IS_MODULE = /^(?:import|export)\b/m;

/**
 * @typedef {import("typescript").ParsedCommandLine & { file: string, isSpecific: boolean }} Config
 *   Its `fileNames` are the sources that it includes, and the other files that it needs.
 */

/** @typedef {Parameters<import("typescript").ParseConfigHost["readDirectory"]>} Search */

class Configs {
  #disk;
  #members;
  #outputs;
  /** @type {Map<string, Config | undefined>} */
  #read = new Map();
  /** @type {Map<string, boolean>} */
  #declaresGlobals = new Map();

  /**
   * @param {import("./disk.js").Disk} disk
   * @param {import("./members.js").Members} members
   * @param {import("./outputs.js").Outputs} outputs
   */
  constructor(disk, members, outputs) {
    this.#disk = disk;
    this.#members = members;
    this.#outputs = outputs;
  }

  /**
   * Returns a folder's tsconfig.json and jsconfig.json, each after all that it refers to.
   * @param {string} folder
   */
  in(folder) {
    /** @type {Set<Config>} */
    const visited = new Set();
    /** @type {(file: string) => Config[]} */
    const withReferences = (file) => {
      const config = this.at(file);
      if (!config || visited.has(config)) return [];
      visited.add(config);
      const references = (config.projectReferences ?? []).map(ts.resolveProjectReferencePath);
      return [...references.flatMap(withReferences), config];
    };
    return ["tsconfig.json", "jsconfig.json"].flatMap((name) =>
      withReferences(`${folder}/${name}`),
    );
  }

  /**
   * Returns those such as tsconfig.test.json that are sound, and say which files they are for.
   * @param {string} folder
   */
  variantsIn(folder) {
    return VARIANTS.flatMap((name) => this.at(`${folder}/tsconfig.${name}.json`) ?? []).filter(
      ({ errors, isSpecific }) => isSpecific && !errors.length,
    );
  }

  /** @param {string} file */
  at(file) {
    return remember(this.#read, file, () =>
      this.#disk.isFile(file) ? this.#parse(file) : undefined,
    );
  }

  /**
   * Returns whether a file that is no source is a declaration file that needs no import to matter.
   * @param {string} file
   */
  declaresGlobals(file) {
    return remember(this.#declaresGlobals, file, () => {
      const text = ts.isDeclarationFileName(file) ? ts.sys.readFile(file) : undefined;
      return text !== undefined && (DECLARES_GLOBALS.test(text) || !IS_MODULE.test(text));
    });
  }

  /** @param {string} file */
  #parse(file) {
    const disk = this.#disk;
    // `extends` may name a member of the workspace, which need not be installed.
    const linked = (/** @type {string} */ path) => this.#members.linked(path)?.path;
    /** @type {Search | undefined} */
    let search;
    /** @type {import("typescript").ParseConfigHost} */
    const host = {
      useCaseSensitiveFileNames: ts.sys.useCaseSensitiveFileNames,
      fileExists: (path) => disk.isFile(linked(path) ?? path),
      readFile: (path) => ts.sys.readFile(linked(path) ?? path),
      realpath: (path) => linked(path) ?? disk.realPath(path),
      // The search waits until the options say where the output goes.
      readDirectory: (...given) => ((search = given), []),
    };
    const json = ts.parseJsonText(file, ts.sys.readFile(file) ?? "");
    const parsed = ts.parseJsonSourceFileConfigFileContent(
      json,
      host,
      posix.dirname(file),
      undefined,
      file,
    );
    const errors = ts
      .getConfigFileParsingDiagnostics(parsed)
      .filter(
        (error) => !NO_INPUTS.includes(error.code) && !allowNewerEdition(error, parsed.options),
      );
    const isSpecific = ["include", "files"].some((key) => key in parsed.raw);
    const matched = search
      ? this.#match(search, outputFoldersOf(posix.dirname(file), parsed.options))
      : [];
    const fileNames = [
      ...new Set([...parsed.fileNames, ...matched].map((each) => disk.spelled(each))),
    ];
    const config = { ...parsed, errors, file, fileNames, isSpecific };
    this.#outputs.declare(posix.dirname(file), config);
    return config;
  }

  /**
   * Matches `include` against the sources, and against other files that declare globals.
   * @param {Search} search
   * @param {string[]} written The config's own output folders.
   */
  #match([base, endings, excludes, includes, depth], written) {
    const disk = this.#disk;
    const named = new Set(includes.flatMap((pattern) => pattern.split("/")));
    /** Returns the names of the subfolders, there or not, that would hold only build output. */
    const outputsIn = (/** @type {string} */ folder) => {
      const own = written
        .filter((each) => posix.dirname(each) === folder)
        .map((each) => posix.basename(each));
      return [...this.#outputs.namesIn(folder), ...own].filter(
        (name) => !named.has(name) && !disk.sourceFolders.has(`${folder}/${name}`),
      );
    };
    /** @param {string} folder */
    const entriesOf = (folder) => {
      if (!named.has(posix.basename(folder)) && this.#isCheckout(folder))
        return { files: [], directories: [] };
      const skipped = outputsIn(folder);
      const wanted = [...DECLARATIONS, ...skipped.map((name) => `!${name}`)];
      const { files, directories } = only(wanted, () => disk.list(folder));
      const isCandidate = (/** @type {string} */ name) =>
        disk.sources.has(`${folder}/${name}`) ||
        (ts.isDeclarationFileName(name) && !this.#isBuiltInPlace(`${folder}/${name}`));
      return {
        files: files.filter(isCandidate),
        directories: directories.filter((name) => !skipped.includes(name)),
      };
    };
    const { useCaseSensitiveFileNames: exact } = ts.sys;
    return ts
      .matchFiles(base, endings, excludes, includes, exact, base, depth, entriesOf, (path) => path)
      .filter((file) => disk.sources.has(file) || this.declaresGlobals(file));
  }

  /**
   * A folder with no source that has a repository of its own is someone else's project.
   * @param {string} folder
   */
  #isCheckout(folder) {
    const git = `${folder}/.git`;
    const disk = this.#disk;
    return (
      disk.isInside(folder) &&
      !disk.sourceFolders.has(folder) &&
      (disk.isFile(git) || disk.isFolder(git))
    );
  }

  /** @param {string} declarations */
  #isBuiltInPlace(declarations) {
    const stem = declarations.replace(/\.d\.[cm]?ts$/, "");
    return [".ts", ".tsx", ".mts", ".cts"].some((ending) => this.#disk.sources.has(stem + ending));
  }
}

/**
 * An edition of ECMAScript that the indexer's compiler does not know yet is taken for the newest.
 * Returns whether that mended the error.
 * @param {import("typescript").Diagnostic} error
 * @param {import("typescript").CompilerOptions} options
 */
function allowNewerEdition({ code, file, start = 0, length = 0, messageText }, options) {
  if (
    code !== INVALID_CHOICE ||
    !/^"es20[2-9]\d[."]/i.test(file?.text.slice(start, start + length) ?? "")
  ) {
    return false;
  }
  const message = ts.flattenDiagnosticMessageText(messageText, " ");
  if (message.includes("'--target'")) options.target = ts.ScriptTarget.ESNext;
  else if (message.includes("'--lib'")) options.lib = [...(options.lib ?? []), "lib.esnext.d.ts"];
  else return false;
  return true;
}

module.exports = { Configs };
