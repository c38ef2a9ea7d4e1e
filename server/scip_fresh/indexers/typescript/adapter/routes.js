// Follows a name through imports, re-exports and `export *`, and collects the keys on the way.
"use strict";

const { remember } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;
const { WHOLE } = require("./parts.js");
const { inheritedKeyOf } = require("./privacy.js");
const { surfaceOf } = require("./surface.js");

/** The names that a file exports itself, and what it passes on with `export *`. */
const NAMES = "(names)";
/** Where a name might still be, when it is not among a file's known exports. */
const ELSEWHERE = "(elsewhere)";
/** Ends a route that only names a module, and uses nothing in it. */
const NOTHING = "";
/** Re-exports can go round in a circle. Past this depth, none is followed twice. */
const MAX_DEPTH = 8;

/** @typedef {import("typescript").SourceFile} SourceFile */
/** @typedef {import("./surface.js").Route} Route */
/** @typedef {import("./surface.js").Specifier} Specifier */

/**
 * @typedef {object} Starred What `export *` adds to a file, at any depth.
 * @property {Map<string, SourceFile[]>} providers By name.
 * @property {Set<SourceFile>} files
 * @property {{ specifier: Specifier, file: SourceFile }[]} statements
 */

class Routes {
  #compilation;
  #viewer;
  /** @type {Map<SourceFile, Starred>} */
  #starred = new Map();
  /** @type {Map<Specifier, { target: SourceFile | undefined, places: string[] }>} */
  #modules = new Map();

  /**
   * @param {import("./facts.js").Compilation} compilation
   * @param {import("./projects.js").Project | undefined} viewer Its files are seen from inside.
   */
  constructor(compilation, viewer) {
    this.#compilation = compilation;
    this.#viewer = viewer;
  }

  /**
   * @param {SourceFile} file
   * @param {string} name
   */
  key(file, name) {
    const { layout, documented } = this.#compilation;
    const isInside = this.#viewer && documented.get(file.fileName) === this.#viewer;
    return `${isInside ? "~" : ""}${layout.disk.relative(file.fileName)}#${name}`;
  }

  /**
   * Returns the key that changes when a source comes or goes at this stem.
   * @param {string} stem
   */
  place(stem) {
    return `at ${this.#compilation.layout.disk.relative(stem)}`;
  }

  /**
   * Returns the document that a specifier leads to, if any, and the keys of the places it tried.
   * @param {Specifier} specifier
   * @param {SourceFile} file
   */
  module(specifier, file) {
    return remember(this.#modules, specifier, () => {
      const { layout, project, program, documented } = this.#compilation;
      const mode = ts.getModeForUsageLocation(file, specifier, project.options);
      const { resolvedModule, stems } = layout.resolver.resolve(
        specifier.text,
        file.fileName,
        mode,
        project,
      );
      const name = resolvedModule?.resolvedFileName ?? "";
      const target = documented.has(name) ? program.getSourceFile(name) : undefined;
      return { target, places: stems.map((stem) => this.place(stem)) };
    });
  }

  /**
   * Adds the keys on which a route out of `file` rests. A re-export's key rests on nothing, so
   * that one member of a namespace can be followed without the others.
   * @param {Route} route
   * @param {SourceFile} file
   * @param {Set<string>} keys
   * @param {number} [depth]
   */
  follow({ specifier, names }, file, keys, depth = 0) {
    if (specifier) {
      const { target, places } = this.module(specifier, file);
      for (const place of places) keys.add(place);
      if (target) this.followExport(names, target, keys, depth);
      return;
    }
    const inherited = inheritedKeyOf(names, file);
    if (inherited) keys.add(inherited);
    const [name = "", ...members] = names;
    const imported = surfaceOf(file).imports.get(name);
    if (imported) this.follow(extended(imported, members), file, keys, depth);
  }

  /**
   * @param {string[]} names
   * @param {SourceFile} file
   * @param {Set<string>} keys
   * @param {number} [depth]
   */
  followExport([name, ...members], file, keys, depth = 0) {
    const { exports, isOpaque } = surfaceOf(file);
    if (name === undefined || isOpaque) {
      keys.add(this.key(file, WHOLE));
      return;
    }
    const key = this.key(file, name);
    if (depth > MAX_DEPTH && keys.has(key)) return;
    keys.add(key);
    if (name === NOTHING) return;
    const route = exports.get(name);
    if (route) {
      if (!route.specifier) keys.add(this.key(file, route.names[0] ?? name));
      this.follow(extended(route, members), file, keys, depth + 1);
      return;
    }
    const providers = this.starred(file).providers.get(name);
    for (const provider of providers ?? [])
      this.followExport([name, ...members], provider, keys, depth + 1);
    // Where there is no default export, the module itself may be taken for it.
    if (!providers) keys.add(this.key(file, name === "default" ? WHOLE : ELSEWHERE));
  }

  /** @param {SourceFile} start */
  starred(start) {
    return remember(this.#starred, start, () => {
      /** @type {Starred} */
      const starred = { providers: new Map(), files: new Set([start]), statements: [] };
      for (const file of starred.files) {
        const { exports, stars } = surfaceOf(file);
        for (const name of file === start ? [] : exports.keys()) {
          if (name !== "default") remember(starred.providers, name, () => []).push(file);
        }
        for (const specifier of stars) {
          starred.statements.push({ specifier, file });
          const { target } = this.module(specifier, file);
          if (target) starred.files.add(target);
        }
      }
      starred.files.delete(start);
      return starred;
    });
  }
}

/**
 * @param {Route} route
 * @param {string[]} members
 */
function extended(route, members) {
  return { ...route, names: [...route.names, ...members] };
}

/** @param {Route | undefined} route */
function spelled(route) {
  return route ? [route.specifier?.text, ...route.names].join(" ") : "";
}

module.exports = { ELSEWHERE, NAMES, NOTHING, Routes, extended, spelled };
