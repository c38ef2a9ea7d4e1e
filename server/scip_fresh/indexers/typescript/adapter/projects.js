// Gives each file to the one project that compiles it.
"use strict";

const { posix } = require("node:path");
const { remember, upwards } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;

/** @typedef {import("./configs.js").Config} Config */

/**
 * A set of files that are compiled together.
 * @typedef {object} Project
 * @property {string} name The same in every run, and in every copy of the workspace.
 * @property {string} folder
 * @property {Config | undefined} config If it has errors, the project cannot be indexed.
 * @property {import("typescript").CompilerOptions} options
 * @property {string} manner Equal for projects whose options give code the same meaning.
 * @property {number} [margin] By how many files the config that it borrows is ahead of the next.
 * @property {string[]} sources The sources that get their documents from it.
 */

/** For files that no tsconfig has a word on. */
const MODERN = {
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  target: ts.ScriptTarget.ESNext,
};

/** These options say which files there are and what is written, but not what code means. */
const NOT_FOR_THE_CHECKER = new Set(
  `baseUrl configFilePath paths pathsBasePath rootDir rootDirs typeRoots types
  composite declaration declarationDir declarationMap incremental outDir removeComments sourceMap
  tsBuildInfoFile skipLibCheck`.split(/\s+/),
);

class Projects {
  #disk;
  #members;
  #configs;
  /** @type {Map<string, Project>} */
  #byName = new Map();
  /** @type {Map<string, Project>} */
  #owners = new Map();
  /** @type {Map<string, Config[]>} The configs that include each file. */
  #claims = new Map();
  /** @type {Map<string, Config[]>} */
  #byFolder = new Map();

  /**
   * @param {import("./disk.js").Disk} disk
   * @param {import("./members.js").Members} members
   * @param {import("./configs.js").Configs} configs
   */
  constructor(disk, members, configs) {
    this.#disk = disk;
    this.#members = members;
    this.#configs = configs;
    for (const folder of [...disk.sourceFolders].sort()) {
      const found = configs.in(folder);
      if (found.length) this.#byFolder.set(folder, found);
    }
    for (const config of new Set([...this.#byFolder.values()].flat())) {
      if (config.errors.length) continue;
      for (const file of config.fileNames) remember(this.#claims, file, () => []).push(config);
    }
    for (const source of disk.sources) this.ownerOf(source).sources.push(source);
    /** The projects that have sources. */
    this.all = [...this.#byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /**
   * Returns the project whose options apply to a file, which need not be a source.
   * @param {string} file
   */
  ownerOf(file) {
    return remember(this.#owners, file, () => {
      const config = this.#includerOf(file);
      return config ? this.#project(config, posix.dirname(config.file), "") : this.beside(file);
    });
  }

  /**
   * Returns the project for files that the nearest config does not include, such as tests.
   * They are compiled apart, so that their globals do not reach the files that it does include.
   * @param {string} file
   */
  beside(file) {
    const { root } = this.#disk;
    const from = posix.dirname(file);
    for (const folder of upwards(
      from,
      this.#disk.isInside(file) ? root : this.#members.packageOf(from),
    )) {
      const own = remember(this.#byFolder, folder, () =>
        this.#disk.isInside(folder) ? [] : this.#configs.in(folder),
      ).filter((config) => posix.dirname(config.file) === folder);
      // A solution has no options to speak of, so the largest of its parts lends them.
      const [largest, next] = own.toSorted((a, b) => b.fileNames.length - a.fileNames.length);
      const broken = own.find(({ errors, fileNames }) => errors.length && fileNames.includes(file));
      if (!largest) continue;
      const project = this.#project(broken ?? largest, folder, " and others");
      if (next) project.margin = largest.fileNames.length - next.fileNames.length;
      return project;
    }
    return this.#project(undefined, this.#members.packageOf(from) ?? root, "/");
  }

  /**
   * Returns the files from which a project's program starts.
   * @param {Project} project
   */
  rootsOf({ config, sources }) {
    // A project that is bundled into one file is used through its globals, and never imported.
    const bundled = (config?.projectReferences ?? [])
      .flatMap((reference) => this.#configs.at(ts.resolveProjectReferencePath(reference)) ?? [])
      .flatMap(({ options, fileNames }) => (options.outFile ? fileNames : []));
    return [...new Set([...bundled, ...(config?.fileNames ?? []), ...sources])];
  }

  /**
   * Returns the nearest sound config that includes a file.
   * @param {string} file
   */
  #includerOf(file) {
    const claims = this.#claims.get(file) ?? [];
    for (const folder of upwards(posix.dirname(file), this.#disk.root)) {
      const near = this.#byFolder.get(folder) ?? [];
      const found =
        near.find((config) => claims.includes(config)) ??
        (near.length && this.#disk.sources.has(file) ? this.#variantFor(file, folder) : undefined);
      if (found) return found;
    }
    return claims[0];
  }

  /** @type {Map<string, Map<string, Config>>} */
  #variants = new Map();

  /**
   * @param {string} file
   * @param {string} folder
   */
  #variantFor(file, folder) {
    const byFile = remember(this.#variants, folder, () => {
      const variants = this.#configs.variantsIn(folder).reverse();
      return new Map(variants.flatMap((config) => config.fileNames.map((f) => [f, config])));
    });
    return byFile.get(file);
  }

  /**
   * @param {Config | undefined} config
   * @param {string} folder
   * @param {string} suffix
   */
  #project(config, folder, suffix) {
    const name = this.#disk.relative(config?.file ?? folder) + suffix;
    return remember(this.#byName, name, () => {
      const options = optionsFor(config, folder);
      return { name, folder, config, options, manner: mannerOf(options), sources: [] };
    });
  }
}

/**
 * @param {Config | undefined} config
 * @param {string} folder
 * @returns {import("typescript").CompilerOptions}
 */
function optionsFor(config, folder) {
  const own = config?.options ?? {};
  const isSilent = [own.target, own.module, own.moduleResolution].every((v) => v === undefined);
  return {
    ...own,
    ...(isSilent && !config?.fileNames.length ? MODERN : {}),
    // TypeScript looks for @types from the folder of this file, which need not exist.
    configFilePath: config?.file ?? `${folder}/tsconfig.json`,
    jsx: own.jsx ?? ts.JsxEmit.Preserve,
    allowJs: true,
    resolveJsonModule: true,
    // Nothing is written, and these keep the compiler from working out where it would write.
    noEmit: true,
    suppressOutputPathCheck: true,
    // It would fill the log with a line for each place that each import looks in.
    traceResolution: false,
    // This only adds an error, and takes long.
    forceConsistentCasingInFileNames: false,
  };
}

/** @param {import("typescript").CompilerOptions} options */
function mannerOf(options) {
  const entries = Object.entries(options).filter(([name]) => !NOT_FOR_THE_CHECKER.has(name));
  return JSON.stringify(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/**
 * Returns whether files that came or went may have changed a project, with no import to show it.
 * Another config may have become the largest, or its `types` and `typeRoots` may name other files.
 * @param {Project} project
 * @param {string[]} moved
 */
function mayCompileOtherwise({ margin = Infinity, options, folder }, moved) {
  const paths = (options.types ?? []).filter((name) => name.startsWith("."));
  const stems = [...(options.typeRoots ?? []), ...paths.map((path) => posix.join(folder, path))];
  const isNamed = (/** @type {string} */ file) => stems.some((stem) => file.startsWith(stem));
  return moved.length > 0 && (margin <= moved.length || moved.some(isNamed));
}

module.exports = { MODERN, Projects, mayCompileOtherwise };
