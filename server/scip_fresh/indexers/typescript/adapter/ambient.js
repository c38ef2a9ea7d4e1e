// An ambient file affects a whole program without being imported by name: it declares globals, or
// adds to a module. This finds those of one program, and which imports bring each of them in.
"use strict";

const { posix } = require("node:path");
const { isGlobalScript } = require("./parts.js");

/** @typedef {import("typescript").SourceFile} SourceFile */

class Ambience {
  #disk;
  /** @type {SourceFile[]} */
  #ambient;
  /** @type {Map<SourceFile, bigint>} One bit for each ambient file that a file is, or leads to. */
  #reach = new Map();
  /** @type {Map<SourceFile, bigint>} */
  #brought = new Map();
  /** @type {Map<SourceFile, SourceFile[]>} What each file imports or refers to. */
  imports = new Map();
  /** @type {SourceFile[]} The files that the options themselves bring in, as `include` and `types` do. */
  starts = [];

  /**
   * @param {import("typescript").Program} program Its files must have been bound.
   * @param {SourceFile[]} own The project's documents, in their order.
   * @param {import("./disk.js").Disk} disk
   */
  constructor(program, own, disk) {
    this.#disk = disk;
    const files = program.getSourceFiles();
    /** @type {Map<SourceFile, SourceFile[]>} */
    const importers = new Map();
    for (const file of files) this.imports.set(file, []);
    for (const file of files) {
      const reasons = program.getFileIncludeReasons().get(file.path) ?? [];
      const found = new Set(
        reasons.flatMap((each) => (each.file && program.getSourceFileByPath(each.file)) ?? []),
      );
      if (reasons.some((each) => !each.file)) this.starts.push(file);
      importers.set(file, [...found]);
      for (const importer of found) this.imports.get(importer)?.push(file);
    }
    this.#ambient = files.filter(isAmbient);
    this.#ambient.forEach((file, position) => this.#reach.set(file, 1n << BigInt(position)));
    // A set visits what is added to it during the loop.
    const pending = new Set(this.#ambient);
    for (const file of pending) {
      pending.delete(file);
      for (const importer of importers.get(file) ?? []) {
        const reach = this.#bits(importer) | this.#bits(file);
        if (reach !== this.#bits(importer)) pending.add(importer);
        this.#reach.set(importer, reach);
      }
    }
    const roots = new Set(program.getRootFileNames());
    let seen = 0n;
    for (const file of own) {
      const outside = (this.imports.get(file) ?? []).filter(({ fileName }) => !roots.has(fileName));
      const bits = outside.reduce((sum, each) => sum | this.#bits(each), 0n);
      this.#brought.set(file, bits & ~seen);
      seen |= bits;
    }
  }

  /**
   * Returns the names of the ambient files that a file is, or leads to.
   * @param {SourceFile} file
   */
  reachedFrom(file) {
    return this.#filesOf(this.#bits(file))
      .map((each) => this.nameOf(each))
      .sort();
  }

  /**
   * Returns the ambient files from outside the project that this document is the first to import.
   * Only the first answers for them, so that one more import of a package changes nothing.
   * @param {SourceFile} file
   */
  broughtBy(file) {
    return this.#filesOf(this.#brought.get(file) ?? 0n);
  }

  /**
   * Returns a name that is the same on every machine.
   * @param {SourceFile} file
   */
  nameOf({ fileName }) {
    return this.#disk.isInside(fileName) ? this.#disk.relative(fileName) : posix.basename(fileName);
  }

  /** @param {SourceFile} file */
  #bits(file) {
    return this.#reach.get(file) ?? 0n;
  }

  /** @param {bigint} bits */
  #filesOf(bits) {
    const digits = bits.toString(2);
    return this.#ambient.filter((_, position) => digits.at(-1 - position) === "1");
  }
}

/** @param {SourceFile} file */
function isAmbient(file) {
  const augments = file.moduleAugmentations.length > 0 || file.jsGlobalAugmentations !== undefined;
  return augments || isGlobalScript(file) || file.symbol?.globalExports !== undefined;
}

module.exports = { Ambience, isAmbient };
