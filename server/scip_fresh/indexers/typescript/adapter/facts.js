// Says which edits can change a document, in the terms of node/protocol.d.ts. It reads syntax only.
//
// The keys are:
//   FILE#NAME        a part of a file (parts.js), or a name that it re-exports (routes.js)
//   at STEM          the sources at one path, whatever their ending
//   reach FILE       the ambient files that this one leads to (ambient.js)
//   ambient PROJECT  the ambient files in a project's program
//   docs NAME        the comments on members of that name, which subclasses inherit
"use strict";

const { posix } = require("node:path");
const { Ambience } = require("./ambient.js");
const { ts } = require("./indexer.js").indexer;
const { inheritedComments } = require("./inheritance.js");
const { stemOf } = require("./outputs.js");
const {
  AMBIENT,
  COMMENTED,
  WHOLE,
  initialValueOf,
  isGlobalScript,
  partsOf,
} = require("./parts.js");
const { ELSEWHERE, NAMES, NOTHING, Routes, extended } = require("./routes.js");
const { surfaceOf } = require("./surface.js");
const { JSX, mentionsIn } = require("./visible.js");

/** @typedef {import("typescript").SourceFile} SourceFile */
/** @typedef {import("./surface.js").Route} Route */

/**
 * @typedef {object} Compilation
 * @property {import("./layout.js").Layout} layout
 * @property {import("./projects.js").Project} project
 * @property {import("typescript").Program} program
 * @property {string[]} documents The project's own.
 * @property {Map<string, import("./projects.js").Project>} documented Those of all projects.
 */

/** The facts of one document, as they are gathered. */
class Sheet {
  /** @type {Record<string, string>} */
  offers = {};
  /** @type {Record<string, string[]>} */
  restsOn = {};
  /** @type {Set<string>} */
  needs = new Set();

  /**
   * @param {string} key
   * @param {string} text
   * @param {Iterable<string>} [bases]
   */
  offer(key, text, bases = []) {
    this.offers[key] = `${this.offers[key] ?? ""}${text}\0`;
    for (const base of bases) if (base !== key) (this.restsOn[key] ??= []).push(base);
  }
}

/** Describes the documents of one program. */
class Describer {
  #compilation;
  #routes;
  #ambience;
  /** @type {Set<string>} */
  #neededByAll = new Set();

  /** @param {Compilation} compilation */
  constructor(compilation) {
    const { layout, program, documents, documented } = compilation;
    this.#compilation = compilation;
    this.#routes = new Routes(compilation);
    const own = documents.flatMap((name) => program.getSourceFile(name) ?? []);
    this.#ambience = new Ambience(program, own, layout.disk);
    for (const { fileName } of this.#ambience.starts) {
      const owner = documented.get(fileName);
      if (owner) this.#neededByAll.add(`ambient ${owner.name}`);
    }
    // A file with no document has no facts, so what it takes from a document may reach anyone.
    for (const [importer, files] of this.#ambience.imports) {
      for (const file of documented.has(importer.fileName) ? [] : files) {
        if (documented.has(file.fileName)) this.#neededByAll.add(this.#routes.key(file, WHOLE));
      }
    }
  }

  /**
   * @param {SourceFile} file
   * @returns {import("../../node/protocol").Facts}
   */
  describe(file) {
    const { offers, restsOn, needs } = this.#sheetFor(file);
    return { offers, restsOn, needs: [...needs, ...this.#neededByAll] };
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
        this.#routes.follow({ specifier, names: [] }, file, bases);
      const sheet = new Sheet();
      sheet.offer("*", file.text, bases);
      return sheet;
    }
  }

  /** @param {SourceFile} file */
  #inDetail(file) {
    const sheet = new Sheet();
    this.#places(file, sheet);
    this.#ambient(file, sheet, this.#parts(file, sheet));
    this.#exports(file, sheet);
    this.#uses(file, sheet);
    const { written, inherited } = inheritedComments(file);
    for (const [name, comment] of written) sheet.offer(`docs ${name}`, comment);
    for (const name of inherited) sheet.needs.add(`docs ${name}`);
    return sheet;
  }

  /**
   * @param {SourceFile} file
   * @param {Sheet} sheet
   */
  #places(file, sheet) {
    const routes = this.#routes;
    const { disk, members } = this.#compilation.layout;
    for (const stem of [stemOf(file.fileName), ...members.stemsAnnouncedBy(file.fileName)]) {
      sheet.offer(routes.place(stem), disk.relative(file.fileName));
    }
    for (const { fileName } of file.referencedFiles) {
      const path = ts.getNormalizedAbsolutePath(fileName, posix.dirname(file.fileName));
      sheet.needs.add(routes.place(stemOf(path)));
    }
  }

  /**
   * Offers the parts that other files can reach. Returns whether one of them is ambient.
   * @param {SourceFile} file
   * @param {Sheet} sheet
   */
  #parts(file, sheet) {
    const parts = partsOf(file);
    const { imports, exports } = surfaceOf(file);
    const exported = [...exports.values()].flatMap(({ specifier, names }) =>
      specifier ? [] : names,
    );
    // The set grows as it is walked.
    const reached = new Set([AMBIENT, COMMENTED, WHOLE, ...exported]);
    for (const name of reached) {
      for (const make of parts.get(name) ?? []) {
        const { text, mentions } = make();
        /** @type {Set<string>} */
        const bases = new Set();
        /** @type {Set<string>} */
        const origins = new Set();
        for (const route of this.#withJsx(mentions, file)) {
          this.#routes.follow(route, file, bases);
          const first = route.specifier ? "" : (route.names[0] ?? "");
          if (imports.has(first)) origins.add(`${first} ${spelled(imports.get(first))}`);
          for (const part of [first, initialValueOf(first)]) {
            if (!parts.has(part) && part !== WHOLE) continue;
            reached.add(part);
            bases.add(this.#routes.key(file, part));
          }
        }
        sheet.offer(this.#routes.key(file, name), [text, ...origins].join(), bases);
      }
    }
    return parts.has(AMBIENT);
  }

  /**
   * @param {SourceFile} file
   * @param {Sheet} sheet
   */
  #exports(file, sheet) {
    const routes = this.#routes;
    const { imports, exports, stars, isOpaque } = surfaceOf(file);
    const { providers, files, statements } = routes.starred(file);
    const key = (/** @type {string} */ name) => routes.key(file, name);
    const kind = `${String(isOpaque)} ${String(isGlobalScript(file))}`;
    for (const [name, route] of exports) {
      const origin = route.specifier ? undefined : imports.get(route.names[0] ?? "");
      // A type that a comment declares has no part of its own.
      const bases = key(COMMENTED) in sheet.offers ? [key(COMMENTED)] : [];
      sheet.offer(key(name), `${kind} ${spelled(route)} ${spelled(origin)}`, bases);
    }
    for (const [name, found] of providers) {
      if (!exports.has(name))
        sheet.offer(key(name), found.map((each) => routes.key(each, name)).join());
    }
    sheet.offer(key(NOTHING), kind);
    sheet.offer(
      key(NAMES),
      JSON.stringify([kind, [...exports.keys()].sort(), stars.map(({ text }) => text)]),
    );
    for (const each of files) sheet.needs.add(routes.key(each, NAMES));

    const unlisted = statements.filter(({ specifier, file: from }) => {
      const { target, places } = routes.module(specifier, from);
      for (const place of places) sheet.needs.add(place);
      return !target || surfaceOf(target).isOpaque;
    });
    /** @type {Set<string>} */
    const bases = new Set();
    for (const { specifier, file: from } of unlisted)
      routes.follow({ specifier, names: [] }, from, bases);
    sheet.offer(
      key(ELSEWHERE),
      [kind, ...unlisted.map(({ specifier }) => specifier.text)].join(),
      bases,
    );

    const everything = new Set([key(ELSEWHERE)]);
    for (const name of [...exports.keys(), ...providers.keys()])
      routes.followExport([name], file, everything);
    sheet.offer(key(WHOLE), kind, everything);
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
      ...this.#withJsx(mentionsIn(file), file),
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
    const { project, documented } = this.#compilation;
    const isDocument = (/** @type {SourceFile} */ each) => documented.has(each.fileName);
    sheet.offer(`reach ${ambience.nameOf(file)}`, ambience.reachedFrom(file).join());
    for (const each of ambience.imports.get(file)?.filter(isDocument) ?? []) {
      sheet.needs.add(`reach ${ambience.nameOf(each)}`);
    }
    const brought = [...ambience.broughtBy(file), ...(isAmbient ? [file] : [])];
    if (!brought.length) return;
    const names = brought.map((each) => ambience.nameOf(each)).sort();
    const bases = brought.filter(isDocument).map((each) => this.#routes.key(each, AMBIENT));
    sheet.offer(`ambient ${project.name}`, names.join(), bases);
  }

  /**
   * Puts in place of JSX what it is compiled to: a runtime that is imported unseen, or a factory.
   * @param {Route[]} mentions
   * @param {SourceFile} file
   * @returns {Route[]}
   */
  #withJsx(mentions, file) {
    if (!mentions.some(({ names }) => names[0] === JSX)) return mentions;
    const factory = this.#compilation.program.getTypeChecker().getJsxNamespace(file);
    const unseen = file.imports.filter(({ pos }) => pos < 0);
    return [
      ...mentions,
      { names: [factory] },
      ...unseen.map((specifier) => ({ specifier, names: [] })),
    ];
  }
}

/** @param {Route | undefined} route */
function spelled(route) {
  return route ? [route.specifier?.text, ...route.names].join(" ") : "";
}

module.exports = { Describer };
