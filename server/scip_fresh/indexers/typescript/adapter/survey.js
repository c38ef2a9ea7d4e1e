// Follows the imports of every source, with TypeScript's quick scanner and no program, to learn
// which other files the project uses and which imports lead nowhere.
"use strict";

const { posix } = require("node:path");
const { isExcluded } = require("../../node/exclusions.js");
const { remember } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;

/** Beyond this, a JSON file is data that nobody navigates. */
const MAX_JSON_CHARACTERS = 1_000_000;
/** A line that may name a module, and that does not go on with a comment. */
const NAMING_LINE = /^(?![ \t]*\*\s).*\b(?:import|require|define|reference|from\s*["'/]).*/gm;
const LONGEST_IMPORT = 1000;

/** @typedef {import("./projects.js").Project} Project */

/**
 * @typedef {object} Findings
 * @property {Map<Project, string[]>} documents In the order of the index.
 * @property {Map<string, Project>} documented The same, by file.
 * @property {{ file: string, specifier: string }[]} unresolved
 * @property {Set<string>} stems Where any import has looked.
 * @property {boolean} usesSkipped Whether a document imports a source that has none.
 */

class Survey {
  /** @type {Map<string, { imports: string[], references: string[], text: string }>} */
  #scanned = new Map();

  /**
   * Reads these files again. Returns whether what they import is different.
   * @param {string[]} changed
   */
  rescan(changed) {
    const isDifferent = (/** @type {string} */ file) => {
      const before = this.#scanned.get(file);
      this.#scanned.delete(file);
      const after = before && this.#scan(file);
      return !before || file.endsWith(".json") || listOf(before) !== listOf(after);
    };
    return changed.filter(isDifferent).length > 0;
  }

  /**
   * @param {import("./layout.js").Layout} layout
   * @param {import("./types").Settings["excluded"]} excluded
   * @returns {Findings}
   */
  run({ disk, outputs, projects, resolver }, excluded) {
    const sound = projects.all.filter(({ config }) => !config?.errors.length);
    /** @type {Map<Project, string[]>} */
    const documents = new Map(sound.toSorted(byManner).map((project) => [project, []]));
    const documented = new Map(sound.flatMap((each) => each.sources.map((file) => [file, each])));
    /** @type {Findings} */
    const findings = {
      documents,
      documented,
      unresolved: [],
      stems: new Set(),
      usesSkipped: false,
    };
    /** @param {string} file */
    const deservesDocument = (file) =>
      disk.isInside(file) &&
      !disk.sources.has(file) &&
      !disk.isInstalled(file) &&
      !isExcluded(excluded, disk.relative(file)) &&
      !outputs.folderOf(file) &&
      disk.isFile(file) &&
      (!file.endsWith(".json") || this.textOf(file).length <= MAX_JSON_CHARACTERS);

    /** @type {(file: string, user: Project) => void} */
    const use = (file, user) => {
      if (documented.has(file)) return;
      findings.usesSkipped ||= disk.sources.has(file);
      if (!deservesDocument(file)) return;
      // Its place decides how it is compiled, so that it does not matter who else uses it.
      const { config, folder } = projects.ownerOf(file);
      const home = sound.find((each) => each.config === config && each.folder === folder);
      documented.set(file, home ?? user);
    };
    for (const project of sound) for (const file of projects.rootsOf(project)) use(file, project);
    // The map grows as it is walked.
    for (const [file, project] of documented) {
      documents.get(project)?.push(file);
      const { imports, references } = this.#scan(file);
      for (const path of references)
        use(ts.getNormalizedAbsolutePath(path, posix.dirname(file)), project);
      const mode = resolver.usualModeOf(file, project);
      for (const specifier of imports) {
        const { resolvedModule, stems } = resolver.resolve(specifier, file, mode, project);
        for (const stem of stems) findings.stems.add(stem);
        if (resolvedModule) use(resolvedModule.resolvedFileName, project);
        else findings.unresolved.push({ file, specifier });
      }
    }
    for (const files of documents.values()) files.sort();
    return findings;
  }

  /** @param {string} file */
  textOf(file) {
    return this.#scan(file).text;
  }

  /**
   * Returns any file's text, without reading again one that has been scanned.
   * @param {string} file
   */
  read(file) {
    return this.#scanned.get(file)?.text || ts.sys.readFile(file);
  }

  /** @param {string} file */
  #scan(file) {
    return remember(this.#scanned, file, () => {
      const text = ts.sys.readFile(file) ?? "";
      const found = ts.preProcessFile(
        file.endsWith(".json") ? "" : partWithImports(text),
        true,
        ts.hasJSFileExtension(file),
      );
      const names = (/** @type {readonly import("typescript").FileReference[]} */ list) =>
        list.map(({ fileName }) => fileName);
      return {
        imports: names(found.importedFiles),
        references: names(found.referencedFiles),
        text,
      };
    });
  }
}

/**
 * Most files have their imports at the top, and searching for the last is far quicker than scanning.
 * @param {string} text
 */
function partWithImports(text) {
  const last = [...text.matchAll(NAMING_LINE)].at(-1);
  const end = last ? text.indexOf("\n", last.index + last[0].length + LONGEST_IMPORT) : 0;
  // Whether a `declare module` adds to another module depends on all that follows.
  return end < 0 || text.includes("declare module") ? text : text.slice(0, end);
}

/**
 * Projects that are compiled alike stand together, so that they can share parsed files and a checker.
 * @type {(a: Project, b: Project) => number}
 */
const byManner = (a, b) => (a.manner < b.manner ? -1 : +(a.manner > b.manner));

/** @param {{ imports: string[], references: string[] } | undefined} scan */
function listOf(scan) {
  return JSON.stringify([scan?.imports, scan?.references]);
}

module.exports = { Survey };
