// Finds the workspace member that a package name stands for, whether or not it is installed.
"use strict";

const { posix } = require("node:path");
const { untraced } = require("../../node/trace.js");
const { isUnder, remember, upwards } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;

const DEPENDENCY_TABLES = ["dependencies", "devDependencies", "peerDependencies"];
const BY_PATH = /^(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?(?:\/|$)))(.*)$/;
const BY_NAME = /^workspace:(?:(@?[^@]+)@)?/;
const INSTALLED = /^(.*?)\/node_modules\/((?:@[^/]+\/)?[^/@][^/]*)(\/.*)?$/;

class Members {
  #disk;
  #folders;
  /** @type {Map<string, Record<string, unknown> | undefined>} */
  #manifests = new Map();
  /** @type {Map<string, string | undefined>} */
  #found = new Map();
  /** @type {Map<unknown, string[]> | undefined} */
  #byName;
  /** @type {Map<string | undefined, string> | undefined} */
  #firstSources;

  /**
   * @param {import("./disk.js").Disk} disk
   * @param {string[]} folders Those in the workspace that hold a package.json, from the root.
   */
  constructor(disk, folders) {
    this.#disk = disk;
    this.#folders = new Set(folders.map((folder) => disk.absolute(folder)));
  }

  /**
   * Returns the content of a folder's package.json, if it has one.
   * @param {string} folder
   */
  manifest(folder) {
    return remember(this.#manifests, folder, () => {
      const file = `${folder}/package.json`;
      return this.#disk.isFile(file) ? ts.readJson(file, ts.sys) : undefined;
    });
  }

  /**
   * Returns whether a folder is one of the workspace's own packages.
   * @param {string} folder
   */
  isListed(folder) {
    return this.#folders.has(folder) || (!this.#disk.isInside(folder) && !!this.manifest(folder));
  }

  /**
   * Returns the nearest folder with a package.json.
   * @param {string} folder
   */
  packageOf(folder) {
    const last = this.#disk.root;
    for (const above of upwards(folder, last)) if (this.manifest(above)) return above;
    return undefined;
  }

  /**
   * Returns the nearest declaration of a dependency: in which folder, and what it asks for.
   * @param {string} name
   * @param {string} from
   */
  declaration(name, from) {
    for (const folder of upwards(from, this.#disk.root)) {
      const manifest = this.manifest(folder);
      for (const table of DEPENDENCY_TABLES) {
        const wanted = valueAt(manifest?.[table], name);
        if (typeof wanted === "string") return { folder, table, wanted };
      }
    }
    return undefined;
  }

  /**
   * Returns the folder of the member that code in `from` means by a package name.
   * @param {string} name
   * @param {string} from
   */
  find(name, from) {
    const home = this.packageOf(from) ?? this.#disk.root;
    return remember(this.#found, `${home}\0${name}`, () => this.#search(name, home));
  }

  /**
   * Returns where a path below node_modules would lead if every member were linked there.
   * @param {string} path
   */
  linked(path) {
    const start = this.#disk.isInside(path) ? this.#disk.root.length : 0;
    const [, above, name, rest] = INSTALLED.exec(path.slice(start)) ?? [];
    const member = name && this.find(name, path.slice(0, start) + (above ?? ""));
    return member ? { member, path: member + (rest ?? "") } : undefined;
  }

  /**
   * Returns the stem at which an import that found no package of this name would notice one.
   * @param {string} name
   */
  stemFor(name) {
    return this.#disk.absolute(`node_modules/${name}`);
  }

  /**
   * A member's first source stands for it, so a new member is noticed as that file arrives.
   * @param {string} file
   */
  stemsAnnouncedBy(file) {
    this.#firstSources ??= new Map(
      [...this.#disk.sources].reverse().map((each) => [this.packageOf(posix.dirname(each)), each]),
    );
    const home = this.packageOf(posix.dirname(file));
    const name = home && this.#firstSources.get(home) === file && this.manifest(home)?.["name"];
    return typeof name === "string" ? [this.stemFor(name)] : [];
  }

  /**
   * Does as a package manager would.
   * @param {string} name
   * @param {string} home
   */
  #search(name, home) {
    const namesake = this.#named(name, home);
    if (namesake === home) return home;
    // The version that is asked of someone else's package cannot change the index, so it must not
    // become an input. An entry is read again, and so recorded, only if it could name a member.
    this.#readManifestsAbove(home);
    const glimpse = untraced(() => this.declaration(name, home))?.wanted ?? "";
    if (!namesake && !BY_PATH.test(glimpse) && !BY_NAME.test(glimpse)) return undefined;
    const { folder, wanted } = this.declaration(name, home) ?? { folder: home, wanted: "*" };
    const path = BY_PATH.exec(wanted)?.[1];
    if (path !== undefined) {
      const target = ts.getNormalizedAbsolutePath(path, folder);
      return this.manifest(target) && target;
    }
    const alias = BY_NAME.exec(wanted);
    if (alias) return alias[1] ? this.#named(alias[1], home) : namesake;
    if (!namesake || wanted === "*" || wanted === "latest") return this.#unlessCopied(name, home);
    const version = ts.Version.tryParse(String(this.manifest(namesake)?.["version"]));
    const fits = version && ts.VersionRange.tryParse(wanted)?.test(version);
    return fits ? this.#unlessCopied(name, home) : undefined;
  }

  /**
   * A manifest that is first read untraced would never have its keys recorded.
   * @param {string} home
   */
  #readManifestsAbove(home) {
    for (const folder of upwards(home, this.#disk.root)) this.manifest(folder);
  }

  /**
   * Returns the package with this name. Of several, it takes the one that is nearest to `home`.
   * @param {string} name
   * @param {string} home
   */
  #named(name, home) {
    if (!this.#byName) {
      this.#byName = new Map();
      for (const folder of this.#folders) {
        remember(this.#byName, this.manifest(folder)?.["name"], () => []).push(folder);
      }
    }
    const namesakes = this.#byName.get(name) ?? [];
    if (namesakes.length < 2) return namesakes[0];
    for (const above of upwards(home)) {
      const near = namesakes.find((folder) => isUnder(folder, above));
      if (near) return near;
    }
    return namesakes[0];
  }

  /**
   * Returns the member with this name, unless a published copy was installed in its place.
   * @param {string} name
   * @param {string} home
   */
  #unlessCopied(name, home) {
    const member = this.#named(name, home);
    for (const folder of upwards(home)) {
      const path = `${folder}/node_modules/${name}`;
      if (this.#disk.isFolder(path))
        return this.#disk.realPath(path) === member ? member : undefined;
    }
    return member;
  }
}

/**
 * @param {unknown} table
 * @param {string} key
 */
function valueAt(table, key) {
  return table && typeof table === "object"
    ? /** @type {Record<string, unknown>} */ (table)[key]
    : undefined;
}

module.exports = { Members };
