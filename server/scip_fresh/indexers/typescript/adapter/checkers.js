// Lets one type checker serve several programs: a project before and after an edit, or projects that
// are compiled alike. A new checker must work out every shared type again, which is most of the cost
// of a small document.
//
// What a checker has learned about a file rests on the options, the ambient files, and all that those
// and the file import. It still holds in a program where all of that is the very same syntax trees.
"use strict";

const { isAmbient } = require("./ambient.js");
const { remember } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;

const MAX_CHECKERS = 3;
/** A checker never lets go of a file or a type, so it is replaced after so many programs. */
const MAX_PROGRAMS_SERVED = 50;

/** @typedef {import("./projects.js").Project} Project */
/** @typedef {import("typescript").Program} Program */
/** @typedef {import("typescript").SourceFile} SourceFile */

class Checker {
  /** @type {Map<SourceFile, (SourceFile | undefined)[]>} Where each file's imports led. */
  #seen = new Map();
  /** @type {Set<SourceFile>} The files that are known to mean the same in the present program. */
  #sound = new Set();
  #served = 0;
  /** @type {Program | undefined} */
  #program;
  #host;
  #ambient;

  /** @param {Program} program */
  constructor(program) {
    this.#host = { ...program };
    this.#ambient = ambientIn(program);
    this.types = ts.createTypeChecker(this.#host);
  }

  /**
   * Gets ready for questions about a file. Returns false if it might answer them from another program.
   * @param {Program} program
   * @param {SourceFile} file
   */
  admit(program, file) {
    const isNew = program !== this.#program;
    if (isNew && (this.#served >= MAX_PROGRAMS_SERVED || !same(this.#ambient, ambientIn(program))))
      return false;
    /** @type {Set<SourceFile>} */
    const sound = isNew ? new Set() : this.#sound;
    /** @type {Map<SourceFile, (SourceFile | undefined)[]>} */
    const found = new Map();
    // The set grows as it is walked.
    const reached = new Set([file, ...(isNew ? this.#ambient : [])]);
    for (const each of reached) {
      if (sound.has(each)) continue;
      const imports = importsOf(each, program);
      if (!same(this.#seen.get(each) ?? imports, imports)) return false;
      found.set(each, imports);
      for (const imported of imports) if (imported) reached.add(imported);
    }
    for (const [each, imports] of found) {
      this.#seen.set(each, imports);
      sound.add(each);
    }
    this.#sound = sound;
    this.#served += +isNew;
    if (isNew) Object.assign(this.#host, (this.#program = program));
    return true;
  }
}

class Checkers {
  /** @type {{ checker: Checker, project: Project }[]} With the last project of each, latest first. */
  #kept = [];

  clear() {
    this.#kept = [];
  }

  /**
   * @param {Project} project
   * @param {Program} program Its files must have been bound.
   * @param {SourceFile} file
   */
  for(project, program, file) {
    let checker = this.#kept.find(
      (each) => each.project.manner === project.manner && each.checker.admit(program, file),
    )?.checker;
    if (!checker) (checker = new Checker(program)).admit(program, file);
    const others = this.#kept.filter(
      (each) => each.checker !== checker && each.project.name !== project.name,
    );
    this.#kept = [{ checker, project }, ...others].slice(0, MAX_CHECKERS);
    return checker.types;
  }
}

/** @type {WeakMap<Program, SourceFile[]>} */
const ambientFiles = new WeakMap();

/** @param {Program} program */
function ambientIn(program) {
  return remember(ambientFiles, program, () =>
    program.getSourceFiles().filter((file) => !file.redirectInfo && isAmbient(file)),
  );
}

/**
 * Returns the files that this one imports or adds to, with a hole for each that was not found.
 * @param {SourceFile} file
 * @param {Program} program
 */
function importsOf(file, program) {
  /** @type {(SourceFile | undefined)[]} */
  const imports = [];
  program.forEachResolvedModule(({ resolvedModule }) => {
    const found = resolvedModule && program.getSourceFile(resolvedModule.resolvedFileName);
    // A second copy of a package stands for the first.
    imports.push(found?.redirectInfo?.redirectTarget ?? found);
  }, file);
  return imports;
}

/** @type {(a: unknown[], b: unknown[]) => boolean} */
const same = (a, b) => a.length === b.length && a.every((each, at) => each === b[at]);

module.exports = { Checkers };
