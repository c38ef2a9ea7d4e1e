// Says what other documents can see of a file, and on which keys each piece of that rests.
"use strict";

const { idleIn } = require("./flow.js");
const {
  AMBIENT,
  COMMENTED,
  WHOLE,
  initialValueOf,
  isGlobalScript,
  partsHolding,
  partsOf,
} = require("./parts.js");
const { visibleClass } = require("./privacy.js");
const { resultOf } = require("./results.js");
const { ELSEWHERE, NAMES, NOTHING, Routes, spelled } = require("./routes.js");
const { surfaceOf } = require("./surface.js");
const { JSX } = require("./visible.js");

/** @typedef {import("typescript").SourceFile} SourceFile */
/** @typedef {import("./surface.js").Route} Route */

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

/**
 * A file as its own project sees it, or as any other does. Its own project knows what each function
 * returns. Another has other options and globals, and may infer something else from the same body.
 */
class View {
  #compilation;

  /**
   * @param {import("./facts.js").Compilation} compilation
   * @param {"inside" | "outside"} from
   */
  constructor(compilation, from) {
    const { checker, project, layout } = compilation;
    const isInside = from === "inside";
    this.#compilation = compilation;
    this.routes = new Routes(compilation, isInside ? project : undefined);
    /** @type {import("./visible.js").Lens} */
    this.lens = {
      resultOf: (node) => (isInside ? resultOf(node, checker, layout.disk) : undefined),
      idleIn: (body) => idleIn(body, checker),
    };
  }

  /**
   * Offers the parts that other files can reach. Returns whether one of them is ambient.
   * @param {SourceFile} file
   * @param {Sheet} sheet
   */
  parts(file, sheet) {
    const parts = partsOf(file, this.lens, (owner) => {
      const unnamed = this.#compilation.privacy.unnamedIn(owner, this.#compilation);
      for (const name of unnamed.keys()) sheet.needs.add(`word ${name}`);
      const { unseen, ...visible } = visibleClass(owner, unnamed, this.lens);
      for (const { part, key, makers } of unseen) {
        parts.set(part, makers);
        if (!key) continue;
        reached.add(part);
        sheet.offer(key, "", [this.routes.key(file, part)]);
      }
      return visible;
    });
    const { imports, exports } = surfaceOf(file);
    const exported = [...exports.values()].flatMap(({ specifier, names }) =>
      specifier ? [] : names,
    );
    // The set grows as it is walked.
    const reached = new Set([AMBIENT, COMMENTED, WHOLE, ...exported]);
    for (const name of reached) {
      for (const make of parts.get(name) ?? []) {
        const { text, mentions, declarations } = make();
        const routes = this.withJsx(mentions, file);
        const bases = this.basesOf(routes, declarations, file);
        /** @type {Set<string>} */
        const origins = new Set();
        for (const route of routes) {
          const first = route.specifier ? "" : (route.names[0] ?? "");
          if (imports.has(first)) origins.add(`${first} ${spelled(imports.get(first))}`);
          for (const part of [first, initialValueOf(first)]) {
            if (!parts.has(part) && part !== WHOLE) continue;
            reached.add(part);
            bases.add(this.routes.key(file, part));
          }
        }
        for (const declaration of declarations.filter((each) => each.getSourceFile() === file))
          for (const part of partsHolding(declaration)) reached.add(part);
        sheet.offer(this.routes.key(file, name), [text, ...origins].join(), bases);
      }
    }
    return parts.has(AMBIENT);
  }

  /**
   * @param {SourceFile} file
   * @param {Sheet} sheet
   */
  exports(file, sheet) {
    const routes = this.routes;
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
   * Returns the keys that these lead to.
   * @param {readonly Route[]} routes
   * @param {readonly import("typescript").Node[]} declarations
   * @param {SourceFile} file
   */
  basesOf(routes, declarations, file) {
    /** @type {Set<string>} */
    const bases = new Set();
    for (const route of routes) this.routes.follow(route, file, bases);
    for (const declaration of declarations) {
      const home = declaration.getSourceFile();
      if (!this.#compilation.documented.has(home.fileName)) continue;
      for (const part of partsHolding(declaration)) bases.add(this.routes.key(home, part));
    }
    return bases;
  }

  /**
   * Puts in place of JSX what it is compiled to: a runtime that is imported unseen, or a factory.
   * @param {readonly Route[]} mentions
   * @param {SourceFile} file
   * @returns {readonly Route[]}
   */
  withJsx(mentions, file) {
    if (!mentions.some(({ names }) => names[0] === JSX)) return mentions;
    const factory = this.#compilation.checker.getJsxNamespace(file);
    const unseen = file.imports.filter(({ pos }) => pos < 0);
    return [
      ...mentions,
      { names: [factory] },
      ...unseen.map((specifier) => ({ specifier, names: [] })),
    ];
  }
}

module.exports = { Sheet, View };
