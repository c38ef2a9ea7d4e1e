// Says where each file belongs: its member, its package and the name of its module.
// All of it follows from a file's path and the list of sources, never from who imports the file.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { isExcluded } = require("../../node/exclusions.js");
const { namesEnding } = require("../../node/trace.js");
const { ancestors, deepest, isInside, moduleName, relativePath } = require("./paths.js");

const RECORD_ENDINGS = [".dist-info", ".egg-info"];
const RECORD_FILES = ["METADATA", "PKG-INFO", "RECORD", "top_level.txt"];

/** @typedef {import("./settings").Member} Member */
/** @typedef {import("./settings").Environment} Environment */

/**
 * @typedef {object} Place
 * @property {"project" | "outside" | "installed" | "stubs" | "stdlib"} kind `outside` is the source
 *   of another project or an excluded file. `stubs` is what the indexer brings along for other
 *   people's packages.
 * @property {string} module
 * @property {import("./settings").Package | undefined} package The standard library has none.
 * @property {Member} [member]
 * @property {Environment} environment
 * @property {string} [searchPath] The folder that an installed file is imported from.
 */

const SOURCE_FOLDER = /^(src|sources?|libs?|py|python|packages)$/;

class Layout {
  /** @type {Set<string>} */
  #claimsRead = new Set();

  /** @param {import("../../node/protocol").Job<import("./settings").Settings>} job */
  constructor({ indexer, root, sources, settings }) {
    this.root = root;
    this.typeshed = path.join(indexer, "dist", "typeshed-fallback");
    this.environments = settings.environments;
    this.excluded = settings.excluded;
    this.top = /** @type {Member} */ (settings.members[0]);
    this.sources = new Set(sources.map((source) => path.join(root, source)));
    this.candidates = new Map(settings.members.map((member) => [member.folder, member]));
    // A package may well hold a module named `setup`, and is no project for that.
    const members = settings.members.filter((m) => m === this.top || !this.isPackage(m.folder));
    this.members = new Map(members.map((member) => [member.folder, member]));
    this.outsideRoots = members
      .filter((member) => member.isDeclared && !isInside(member.folder, root))
      .flatMap((member) => this.#ownRoots(member));
    this.memberNames = new Set(
      members.flatMap((m) => [m.package?.name ?? "", path.basename(m.folder)]).map(normalised),
    );
    /** @type {Map<string, Place>} */
    this.places = new Map();
    /** @type {Map<string, Set<string>>} The files that want each name, without their endings. */
    this.claims = new Map();
    /** @type {Map<string, Set<string>>} The folders from which each top-level name imports. */
    this.providers = new Map();
    /** @type {Map<string, string[]>} The sources, and the packages among them, in each folder. */
    this.children = new Map();
    this.#survey();
  }

  /** @param {string} folder */
  isPackage(folder) {
    const init = path.join(folder, "__init__.py");
    return this.sources.has(init) || this.sources.has(`${init}i`);
  }

  /**
   * Returns whether this file's coming or going can move the folders that imports start from.
   * @param {string} file
   */
  decidesRoots(file) {
    if (path.parse(file).name !== "__init__") return false;
    const folder = path.dirname(file);
    const isSource = path.basename(folder) === "src" && this.candidates.has(path.dirname(folder));
    const below = this.children.get(folder) ?? [];
    const holdsPackages = below.some((name) => this.isPackage(path.join(folder, name)));
    return isSource || holdsPackages || this.candidates.has(folder);
  }

  /**
   * Returns the folders that a member's imports start from, its own first.
   * @param {Member} member
   */
  rootsOf(member) {
    const around = this.#membersAround(member.folder).flatMap((each) => this.#ownRoots(each));
    return [...new Set([...around, ...this.outsideRoots])];
  }

  /** @param {string} file */
  placeOf(file) {
    let place = this.places.get(file);
    if (!place) this.places.set(file, (place = this.#locate(file)));
    return place;
  }

  /**
   * @param {string} file
   * @returns {Place}
   */
  #locate(file) {
    const first = /** @type {Environment} */ (this.environments[this.top.environment]);
    if (isInside(file, this.typeshed)) {
      const module = moduleName(file, this.typeshed).split(".");
      return module[0] === "stdlib"
        ? {
            kind: "stdlib",
            module: module.slice(1).join("."),
            package: undefined,
            environment: first,
          }
        : this.#installed("stubs", moduleName(file, stubsFolder(file, this.typeshed)), first);
    }
    const [member] = this.#membersAround(file);
    for (const environment of this.sources.has(file) ? [] : this.environments) {
      // An editable install puts a member's own source on the search path.
      const searchPath = deepest(environment.searchPaths, file);
      if (searchPath && (!member || /^(site|dist)-packages$/.test(path.basename(searchPath)))) {
        const place = this.#installed("installed", moduleName(file, searchPath), environment);
        if (!place.package?.version) this.#readClaimsIn(searchPath);
        return { ...place, searchPath };
      }
    }
    const environment = this.environments[(member ?? this.top).environment] ?? first;
    const isLeftOut = () =>
      !isInside(file, this.root) || isExcluded(this.excluded, relativePath(this.root, file));
    const kind = this.sources.has(file) || !isLeftOut() ? "project" : "outside";
    if (!member) {
      const module = moduleName(file, ancestors(this.root).find((up) => isInside(file, up)) ?? "");
      return { kind, module, package: { name: "", version: "" }, environment };
    }
    const { module, owner, claim } = this.#wish(file);
    const isShared = kind === "project" && (this.claims.get(claim)?.size ?? 0) > 1;
    const unique = isShared ? moduleName(file, this.root) : module;
    return { kind, module: unique, package: owner, member, environment };
  }

  /**
   * @param {"installed" | "stubs"} kind
   * @param {string} spelled
   * @param {Environment} environment
   * @returns {Place}
   */
  #installed(kind, spelled, environment) {
    const module = spelled.replace(/^([^.]+)-stubs\b/, "$1");
    const parts = module.split(".");
    const owner = parts
      .map((_, count) => parts.slice(0, parts.length - count).join("."))
      .filter((prefix) => Object.hasOwn(environment.owners, prefix))
      .map((prefix) => environment.owners[prefix])[0];
    if (owner) this.#readClaim(owner.record);
    return { kind, module, package: owner ?? { name: parts[0] ?? "", version: "" }, environment };
  }

  /**
   * Reading a distribution's record makes it an input, so an upgrade counts only if it is used.
   * @param {string} record
   */
  #readClaim(record) {
    if (this.#claimsRead.has(record)) return;
    this.#claimsRead.add(record);
    for (const file of [record, ...RECORD_FILES.map((name) => path.join(record, name))]) {
      if (fs.existsSync(file) && fs.statSync(file).isFile()) fs.readFileSync(file);
    }
  }

  /**
   * A module that no distribution owns could come to be owned by any in its folder.
   * @param {string} folder
   */
  #readClaimsIn(folder) {
    if (this.#claimsRead.has(folder)) return;
    this.#claimsRead.add(folder);
    for (const name of namesEnding(folder, RECORD_ENDINGS))
      this.#readClaim(path.join(folder, name));
  }

  /**
   * Returns the shortest name by which a member's file can be imported.
   * @param {string} file
   */
  #wish(file) {
    const around = this.#membersAround(file);
    const roots = around.flatMap((member) => this.#ownRoots(member));
    const isInit = path.parse(file).name === "__init__";
    const root = deepest(roots, isInit ? path.dirname(path.dirname(file)) : file);
    const module = moduleName(file, root ?? path.dirname(path.dirname(file)));
    const owner = around.find((member) => member.package)?.package ?? this.top.package ?? undefined;
    return { module, owner, root, claim: `${owner?.name ?? ""} ${owner?.version ?? ""} ${module}` };
  }

  /** Notes who wants each module name, and where each top-level name can be found. */
  #survey() {
    /** @type {[string, string][]} */
    const lastResorts = [];
    for (const file of this.sources) {
      const { module, root, claim } = this.#wish(file);
      addTo(this.claims, claim, file.replace(/\.pyi?$/, ""));
      if (root && this.members.get(root)?.isInstallable !== false)
        addTo(this.providers, module.split(".")[0] ?? "", root);
      const { dir, name } = path.parse(file);
      const [folder, child] =
        name === "__init__" ? [path.dirname(dir), path.basename(dir)] : [dir, name];
      const siblings = this.children.get(folder) ?? [];
      this.children.set(folder, siblings);
      siblings.push(child);
      if (name === "__init__" && this.#holdsPackages(folder, child))
        lastResorts.push([child, folder]);
    }
    for (const [name, folder] of lastResorts) addTo(this.providers, name, folder);
  }

  /**
   * Returns whether a package looks meant to be imported from its folder, although no setting says
   * so. In any other folder, `flask` is more likely a plug-in for Flask than Flask itself.
   * @param {string} folder
   * @param {string} name
   */
  #holdsPackages(folder, name) {
    const own = normalised(path.basename(folder));
    const isLikely =
      SOURCE_FOLDER.test(own) || own === normalised(name) || this.members.has(folder);
    return isLikely && !this.isPackage(folder);
  }

  /** @param {Member} member */
  #ownRoots({ folder, roots }) {
    const source = path.join(folder, "src");
    return [folder, ...roots, ...(this.isPackage(source) ? [] : [source])];
  }

  /**
   * Returns the members that hold a file or folder, nearest first.
   * @param {string} inner
   */
  #membersAround(inner) {
    return ancestors(inner).flatMap((folder) => this.members.get(folder) ?? []);
  }
}

/**
 * Returns the folder, such as `stubs/PyYAML`, that holds one of the indexer's own stubs.
 * @param {string} file
 * @param {string} typeshed
 */
function stubsFolder(file, typeshed) {
  return path.join(typeshed, ...path.relative(typeshed, file).split(path.sep).slice(0, 2));
}

/** @param {string} name A distribution's name. */
function normalised(name) {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/**
 * @param {Map<string, Set<string>>} sets
 * @param {string} key
 * @param {string} value
 */
function addTo(sets, key, value) {
  sets.set(key, (sets.get(key) ?? new Set()).add(value));
}

module.exports = { Layout, normalised };
