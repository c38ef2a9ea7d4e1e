// Resolves imports. TypeScript's resolver does the work, over a view of the disk in which every
// member of the workspace is linked and every built file stands for its source.
"use strict";

const { isBuiltin } = require("node:module");
const { posix } = require("node:path");
const { remember } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;
const { stemOf } = require("./outputs.js");
const { MODERN } = require("./projects.js");

/**
 * @typedef {object} Resolution
 * @property {import("typescript").ResolvedModuleFull | undefined} resolvedModule
 * @property {string[]} stems Where a source that came or went could change the answer.
 */

/** @typedef {import("typescript").CompilerOptions} Options */
/** @typedef {import("typescript").ResolutionMode} Mode */

/** Tried when a file's own options find nothing: tests and scripts are often run by other tools. */
const LENIENT = { ...MODERN, allowJs: true, resolveJsonModule: true, customConditions: ["source"] };

class Resolver {
  #disk;
  #members;
  #outputs;
  #projects;
  /** @type {Map<string, Resolution>} */
  #resolved = new Map();

  /**
   * @param {import("./disk.js").Disk} disk
   * @param {import("./members.js").Members} members
   * @param {import("./outputs.js").Outputs} outputs
   * @param {import("./projects.js").Projects} projects
   */
  constructor(disk, members, outputs, projects) {
    this.#disk = disk;
    this.#members = members;
    this.#outputs = outputs;
    this.#projects = projects;
    const nowhere = () => new Map();
    /** TypeScript may remember manifests, but not answers, since they hide what was probed. */
    this.cache = /** @type {import("typescript").ModuleResolutionCache} */ (
      Object.assign(
        ts.createModuleResolutionCache(disk.root, (path) => path),
        {
          getFromDirectoryCache: () => undefined,
          getFromNonRelativeNameCache: () => undefined,
          getOrCreateCacheForDirectory: nowhere,
          getOrCreateCacheForNonRelativeName: nowhere,
        },
      )
    );
    /** The disk as it is. */
    this.host = {
      fileExists: (/** @type {string} */ path) => disk.isFile(path),
      directoryExists: (/** @type {string} */ path) => disk.isFolder(path),
      readFile: (/** @type {string} */ path) => ts.sys.readFile(path),
      realpath: (/** @type {string} */ path) => disk.realPath(path),
      getCurrentDirectory: () => disk.root,
      useCaseSensitiveFileNames: () => ts.sys.useCaseSensitiveFileNames,
    };
  }

  /**
   * A project's own file is resolved by its own options, whichever program has taken it in.
   * @param {string} specifier
   * @param {string} file The file that imports.
   * @param {Mode} mode
   * @param {import("./projects.js").Project} asking
   */
  resolve(specifier, file, mode, asking) {
    const isInstalled = this.#disk.isInstalled(file);
    const project = isInstalled ? asking : this.#projects.ownerOf(file);
    // Of the options that `manner` leaves out, only `rootDirs` has a say in a relative import.
    const isPlain = isInstalled && ts.pathIsRelative(specifier) && !project.options.rootDirs;
    const key = `${isPlain ? project.manner : project.name}\0${posix.dirname(file)}\0${specifier}\0${mode ?? ""}`;
    return remember(this.#resolved, key, () => {
      if (!isInstalled) return this.#resolveOwn(specifier, file, mode, project);
      const resolvedModule = this.#ask(specifier, file, mode, [project.options], this.host);
      return { resolvedModule: this.#settle(resolvedModule, undefined, new Set()), stems: [] };
    });
  }

  /**
   * Returns the mode in which the compiler resolves a file's plain imports, so that an answer
   * found before the file is parsed serves afterwards too.
   * @param {string} file
   * @param {import("./projects.js").Project} project
   * @returns {Mode}
   */
  usualModeOf(file, { options }) {
    const kind = ts.getEmitModuleResolutionKind(options);
    if (kind === ts.ModuleResolutionKind.Bundler) return ts.ModuleKind.ESNext;
    if (kind < ts.ModuleResolutionKind.Node16) return undefined;
    return ts.getImpliedNodeFormatForFile(
      file,
      this.cache.getPackageJsonInfoCache(),
      this.host,
      options,
    );
  }

  /**
   * Resolves a name in `types`, or in a `/// <reference types>` line. It may be a member's too.
   * @param {string} name
   * @param {string} file
   * @param {Mode} mode
   * @param {import("./projects.js").Project} asking
   * @returns {import("typescript").ResolvedTypeReferenceDirectiveWithFailedLookupLocations}
   */
  resolveTypes(name, file, mode, asking) {
    const { packageName } = ts.parsePackageName(name);
    const isOwn =
      !this.#disk.isInstalled(file) && this.#members.find(packageName, posix.dirname(file));
    const own = isOwn && this.#resolveOwn(name, file, mode, asking).resolvedModule;
    if (own) return { resolvedTypeReferenceDirective: { primary: true, ...own } };
    return ts.resolveTypeReferenceDirective(
      name,
      file,
      asking.options,
      this.host,
      undefined,
      undefined,
      mode,
    );
  }

  /**
   * @param {string} specifier
   * @param {string} file
   * @param {Mode} mode
   * @param {import("./projects.js").Project} project
   * @returns {Resolution}
   */
  #resolveOwn(specifier, file, mode, project) {
    const { packageName, rest } = ts.parsePackageName(specifier);
    const isBare = !ts.isExternalModuleNameRelative(specifier);
    const member = isBare ? this.#members.find(packageName, posix.dirname(file)) : undefined;
    const nearest = this.#projects.beside(file);
    const choices = [project.options, LENIENT];
    if (nearest.config !== project.config) choices.splice(1, 0, nearest.options);
    /** @type {Set<string>} */
    const probed = new Set();
    const view = this.#view(member, probed);
    let found = this.#ask(specifier, file, mode, choices, view);
    const entry = !found && member && this.#outputs.entryOf(member, rest, probed);
    if (entry) found = ownModule(entry);
    // Built declarations with no known source still give types to what is imported.
    if (!found && view.hidOutput) found = this.#ask(specifier, file, mode, choices, this.host);
    if (isBare && (member || !found) && !isBuiltin(specifier))
      probed.add(this.#members.stemFor(packageName));
    return { resolvedModule: this.#settle(found, member, probed), stems: [...probed] };
  }

  /**
   * @param {string} specifier
   * @param {string} file
   * @param {Mode} mode
   * @param {Options[]} choices
   * @param {import("typescript").ModuleResolutionHost} host
   */
  #ask(specifier, file, mode, choices, host) {
    for (const options of choices) {
      const modes = options === LENIENT ? [ts.ModuleKind.ESNext, ts.ModuleKind.CommonJS] : [mode];
      for (const each of /** @type {Mode[]} */ (modes)) {
        const found = ts.resolveModuleName(
          specifier,
          file,
          options,
          host,
          this.cache,
          undefined,
          each,
        );
        if (found.resolvedModule) return found.resolvedModule;
      }
    }
    return undefined;
  }

  /**
   * Returns the disk as an import of `member`, or of no member, should see it.
   * @param {string | undefined} member
   * @param {Set<string>} probed
   */
  #view(member, probed) {
    const disk = this.#disk;
    const follow = (/** @type {string} */ path) =>
      (member && this.#members.linked(path)?.path) ?? path;
    const view = {
      ...this.host,
      hidOutput: false,
      readFile: (/** @type {string} */ path) => ts.sys.readFile(follow(path)),
      realpath: (/** @type {string} */ path) =>
        follow(path) === path ? disk.realPath(path) : follow(path),
      /** @param {string} path */
      directoryExists: (path) =>
        !disk.isInstalled(follow(path)) ||
        (member !== undefined && path.endsWith("/node_modules")) ||
        disk.isFolder(path),
      /** @param {string} path */
      fileExists: (path) => {
        const file = follow(path);
        if (disk.isInstalled(file)) return disk.isFile(file);
        if (!file.endsWith("/package.json")) probed.add(stemOf(file));
        if (disk.sources.has(file) || this.#outputs.sourceOf(file, member, probed)) return true;
        if (!this.#outputs.folderOf(file)) return disk.isFile(file);
        view.hidOutput = true;
        return false;
      },
    };
    return view;
  }

  /**
   * Leads from a built file to its source, and has the program take that for its own.
   * @param {import("typescript").ResolvedModuleFull | undefined} found
   * @param {string | undefined} member
   * @param {Set<string>} probed
   */
  #settle(found, member, probed) {
    if (!found || this.#disk.isInstalled(found.resolvedFileName)) return found;
    const file = this.#disk.spelled(found.resolvedFileName);
    probed.add(stemOf(file));
    const source = this.#outputs.sourceOf(file, member, probed);
    if (source) return ownModule(source);
    // A bundle is large and slow to read, and no document would define what is in it.
    const isBundle = ts.hasJSFileExtension(file) && this.#outputs.folderOf(file) !== undefined;
    return isBundle && this.#disk.isInside(file) && !this.#disk.sources.has(file)
      ? undefined
      : ownModule(file);
  }
}

/**
 * @param {string} file
 * @returns {import("typescript").ResolvedModuleFull}
 */
function ownModule(file) {
  return { resolvedFileName: file, extension: ts.extensionFromPath(file) };
}

module.exports = { Resolver };
