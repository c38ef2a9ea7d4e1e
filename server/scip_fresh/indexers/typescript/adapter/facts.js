// Says which edits can change a document, in the terms of node/protocol.d.ts.
//
// The keys are:
//   FILE#NAME        a part of a file (parts.js), or a name that it re-exports (routes.js)
//   ~FILE#NAME       the same, as the file's own project sees it (offers.js)
//   at STEM          the sources at one path, whatever their ending
//   reach FILE       the ambient files that this one leads to (ambient.js)
//   ambient PROJECT  the ambient files in a project's program
//   word NAME        the files that say the name of another's private member (privacy.js)
//   unseen NAME      a private or protected member that is no part of its class's key (privacy.js)
//   docs NAME        the comments on members of that name, which subclasses inherit
"use strict";

const { posix } = require("node:path");
const { Ambience } = require("./ambient.js");
const { ts } = require("./indexer.js").indexer;
const { inheritedComments } = require("./inheritance.js");
const { stemOf } = require("./outputs.js");
const { Sheet, View } = require("./offers.js");
const { AMBIENT, WHOLE } = require("./parts.js");
const { NOTHING, extended } = require("./routes.js");
const { surfaceOf } = require("./surface.js");
const { unitsOf } = require("./units.js");
const { mentionsIn } = require("./visible.js");

/** @typedef {import("typescript").SourceFile} SourceFile */

/**
 * @typedef {object} Compilation
 * @property {import("./layout.js").Layout} layout
 * @property {import("./projects.js").Project} project
 * @property {import("typescript").Program} program
 * @property {import("typescript").TypeChecker} checker
 * @property {string[]} documents The project's own.
 * @property {Map<string, import("./projects.js").Project>} documented Those of all projects.
 * @property {import("./privacy.js").Privacy} privacy
 */

/** Describes the documents of one program. */
class Describer {
  compilation;
  #inside;
  #outside;
  #routes;
  #ambience;
  /** @type {Set<string>} */
  neededByAll = new Set();

  /** @param {Compilation} compilation */
  constructor(compilation) {
    const { layout, program, documents, documented } = compilation;
    this.compilation = compilation;
    this.#inside = new View(compilation, "inside");
    this.#outside = new View(compilation, "outside");
    this.#routes = this.#inside.routes;
    const own = documents.flatMap((name) => program.getSourceFile(name) ?? []);
    this.#ambience = new Ambience(program, own, layout.disk);
    for (const { fileName } of this.#ambience.starts) {
      const owner = documented.get(fileName);
      if (owner) this.neededByAll.add(`ambient ${owner.name}`);
    }
    // A file with no document has no facts, so what it takes from a document may reach anyone.
    for (const [importer, files] of this.#ambience.imports) {
      for (const file of documented.has(importer.fileName) ? [] : files) {
        if (documented.has(file.fileName)) this.neededByAll.add(this.#routes.key(file, WHOLE));
      }
    }
  }

  /**
   * @param {SourceFile} file
   * @returns {import("../../node/protocol").Facts}
   */
  describe(file) {
    const { offers, restsOn, needs } = this.#sheetFor(file);
    return { offers, restsOn, needs: [...needs, ...this.neededByAll] };
  }

  /** @param {SourceFile} file */
  unitsOf(file) {
    return unitsOf(file, this.#inside, this.compilation.checker);
  }

  /** @param {SourceFile} file */
  #sheetFor(file) {
    try {
      return this.#inDetail(file);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      // The code nests too deeply to be walked, so everything rests on it, and it on all it imports.
      /** @type {Set<string>} */
      const bases = new Set();
      for (const specifier of file.imports)
        this.#outside.routes.follow({ specifier, names: [] }, file, bases);
      const sheet = new Sheet();
      sheet.offer("*", file.text, bases);
      return sheet;
    }
  }

  /** @param {SourceFile} file */
  #inDetail(file) {
    const sheet = new Sheet();
    this.#places(file, sheet);
    this.#inside.parts(file, sheet);
    this.#ambient(file, sheet, this.#outside.parts(file, sheet));
    for (const view of [this.#inside, this.#outside]) view.exports(file, sheet);
    this.#uses(file, sheet);
    const { privacy, documented } = this.compilation;
    for (const word of privacy.namedBy(file, documented)) sheet.offer(`word ${word}`, "");
    const { written, inherited } = inheritedComments(file);
    for (const [key, comment] of written) sheet.offer(key, comment);
    for (const key of inherited) sheet.needs.add(key);
    return sheet;
  }

  /**
   * @param {SourceFile} file
   * @param {Sheet} sheet
   */
  #places(file, sheet) {
    const routes = this.#routes;
    const { disk, members } = this.compilation.layout;
    for (const stem of [stemOf(file.fileName), ...members.stemsAnnouncedBy(file.fileName)]) {
      sheet.offer(routes.place(stem), disk.relative(file.fileName));
    }
    for (const { fileName } of file.referencedFiles) {
      const path = ts.getNormalizedAbsolutePath(fileName, posix.dirname(file.fileName));
      sheet.needs.add(routes.place(stemOf(path)));
    }
  }

  /**
   * @param {SourceFile} file
   * @param {Sheet} sheet
   */
  #uses(file, sheet) {
    const { imports, exports } = surfaceOf(file);
    const named = [...imports.values(), ...exports.values()].map((route) =>
      extended(route, [NOTHING]),
    );
    const routes = [
      ...named,
      ...file.imports.map((specifier) => ({ specifier, names: [NOTHING] })),
      ...file.moduleAugmentations
        .filter(ts.isStringLiteral)
        .map((specifier) => ({ specifier, names: [] })),
      ...this.#inside.withJsx(mentionsIn(file), file),
    ];
    for (const route of routes) this.#routes.follow(route, file, sheet.needs);
  }

  /**
   * @param {SourceFile} file
   * @param {Sheet} sheet
   * @param {boolean} isAmbient
   */
  #ambient(file, sheet, isAmbient) {
    const ambience = this.#ambience;
    const { project, documented } = this.compilation;
    const isDocument = (/** @type {SourceFile} */ each) => documented.has(each.fileName);
    sheet.offer(`reach ${ambience.nameOf(file)}`, ambience.reachedFrom(file).join());
    for (const each of ambience.imports.get(file)?.filter(isDocument) ?? []) {
      sheet.needs.add(`reach ${ambience.nameOf(each)}`);
    }
    const brought = [...ambience.broughtBy(file), ...(isAmbient ? [file] : [])];
    if (!brought.length) return;
    const names = brought.map((each) => ambience.nameOf(each)).sort();
    const bases = brought.filter(isDocument).map((each) => this.#outside.routes.key(each, AMBIENT));
    sheet.offer(`ambient ${project.name}`, names.join(), bases);
  }
}

module.exports = { Describer };
