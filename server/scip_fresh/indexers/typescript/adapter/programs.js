// Builds each project's program when it is first needed, and keeps memory bounded over many.
"use strict";

const { withoutComments } = require("./comments.js");
const { remember } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;

const MAX_PROGRAMS = 3;
/** A syntax tree takes some thirty times the memory of its text. */
const MAX_IDLE_CHARACTERS = 16_000_000;

/** @typedef {import("typescript").SourceFile} SourceFile */
/** @typedef {import("./projects.js").Project} Project */

class Programs {
  /** @type {Map<string, { program: import("typescript").Program, isCurrent: boolean }>} */
  #programs = new Map();
  /** @type {Map<string, Map<string, SourceFile>>} By file, then by how it was parsed. */
  #parsed = new Map();
  #read;

  /** @param {(file: string) => string | undefined} read */
  constructor(read) {
    this.#read = read;
  }

  /**
   * Drops what was read from these files.
   * @param {string[]} changed
   * @param {boolean} isReshaped Whether imports may resolve elsewhere.
   */
  forget(changed, isReshaped) {
    for (const file of changed) this.#parsed.delete(file);
    if (isReshaped) this.#programs.clear();
    for (const kept of this.#programs.values()) {
      if (changed.some((file) => kept.program.getSourceFile(file))) kept.isCurrent = false;
    }
  }

  /**
   * Returns a project's program, with its files bound.
   * @param {Project} project
   * @param {import("./layout.js").Layout} layout
   * @param {() => string[]} roots
   */
  of(project, layout, roots) {
    const kept = this.#programs.get(project.name);
    // Both maps are kept in the order of their last use.
    this.#programs.delete(project.name);
    for (const name of [...this.#programs.keys()].slice(0, 1 - MAX_PROGRAMS))
      this.#programs.delete(name);
    const program = kept?.isCurrent
      ? kept.program
      : ts.createProgram(roots(), project.options, this.#hostFor(project, layout), kept?.program);
    this.#programs.set(project.name, { program, isCurrent: true });
    if (kept?.isCurrent) return program;
    this.#dropIdleFiles();
    for (const file of program.getSourceFiles()) ts.bindSourceFile(file, project.options);
    return program;
  }

  /**
   * @param {Project} project
   * @param {import("./layout.js").Layout} layout
   * @returns {import("typescript").CompilerHost}
   */
  #hostFor(project, { resolver }) {
    const { options } = project;
    const plain = Object.assign(ts.createCompilerHost(options), { readFile: this.#read });
    const dialect = [
      ts.getEmitModuleDetectionKind(options),
      ts.getStrictOptionValue(options, "alwaysStrict"),
      ts.getJSXImplicitImportBase(options),
      options.importHelpers,
    ].join();
    return {
      ...plain,
      ...resolver.host,
      getModuleResolutionCache: () => resolver.cache,
      resolveModuleNameLiterals: (literals, file, _, __, source) =>
        literals.map((literal) => {
          const mode = ts.getModeForUsageLocation(source, literal, options);
          return resolver.resolve(literal.text, file, mode, project);
        }),
      resolveTypeReferenceDirectiveReferences: (references, file, _, __, source) =>
        references.map((reference) => {
          const mode = ts.getModeForFileReference(reference, source?.impliedNodeFormat);
          const name = typeof reference === "string" ? reference : reference.fileName;
          return resolver.resolveTypes(name, file, mode, project);
        }),
      getSourceFile: (file, given) => {
        const how = typeof given === "object" ? given : { languageVersion: given };
        // Projects share a declaration file unless they disagree on the letters that a name may have.
        const isDeclared = ts.isDeclarationFileName(file);
        const manner = isDeclared
          ? how.languageVersion < ts.ScriptTarget.ES2015
          : [dialect, how.languageVersion];
        const key = [manner, how.impliedNodeFormat].join();
        const parse = (/** @type {typeof how} */ each) => plain.getSourceFile(file, each);
        const variants = remember(this.#parsed, file, () => new Map());
        const source =
          variants.get(key) ??
          (ts.hasJSFileExtension(file) ? parse(how) : withoutComments(parse, how));
        if (source) variants.set(key, source);
        this.#parsed.delete(file);
        this.#parsed.set(file, variants);
        return source;
      },
    };
  }

  #dropIdleFiles() {
    const live = new Set(
      [...this.#programs.values()].flatMap(({ program }) => program.getSourceFiles()),
    );
    let idleCharacters = 0;
    for (const variants of [...this.#parsed.values()].reverse()) {
      for (const [key, source] of variants) {
        if (!live.has(source) && (idleCharacters += source.text.length) > MAX_IDLE_CHARACTERS) {
          variants.delete(key);
        }
      }
    }
  }
}

module.exports = { Programs };
