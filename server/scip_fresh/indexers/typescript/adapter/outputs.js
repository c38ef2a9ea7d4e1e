// Tells build output from sources, and finds the source that a built file is made from. It decides
// by names alone and never looks into the output, so a build cannot change its answers.
"use strict";

const { posix } = require("node:path");
const { isUnder, upwards } = require("./disk.js");

const OUTPUT_NAMES =
  "dist dist-esm dist-cjs dist-types build out lib es esm cjs umd coverage".split(" ");
const FORMAT_NAME =
  /^(?:esm?\d*|es\d+|[cm]js|commonjs|umd|dts|typ(?:es|ings)|declarations|node|browser|modern|lib|src)$/;
const SOURCE_FOLDERS = ["src", "source", "lib"];
const SOURCE_ENDINGS = [".ts", ".tsx", ".mts", ".cts", ".d.ts", ".js", ".jsx", ".mjs", ".cjs"];
const ENDING = /(?:\.d)?\.(?:[cm]?[jt]s|[jt]sx)$/;
const FORMAT_ENDING = /(?:\.(?:esm?|[cm]js|umd|min|modern|module))+$/;

class Outputs {
  #disk;
  #members;
  /** @type {Map<string, string[]>} Where a tsconfig writes, and the folders that it may write from. */
  #declared = new Map();

  /**
   * @param {import("./disk.js").Disk} disk
   * @param {import("./members.js").Members} members
   */
  constructor(disk, members) {
    this.#disk = disk;
    this.#members = members;
  }

  /**
   * Takes note of where a tsconfig has the compiler write.
   * @param {string} home The tsconfig's folder.
   * @param {import("typescript").ParsedCommandLine} config
   */
  declare(home, { options, fileNames }) {
    const written = fileNames.filter((file) => this.#disk.sources.has(file));
    const origins = [options.rootDir ?? commonFolder(written) ?? home, home];
    for (const folder of outputFoldersOf(home, options)) {
      this.#declared.set(folder, [...(this.#declared.get(folder) ?? []), ...origins]);
    }
  }

  /**
   * Returns the names under which build output commonly lies in this folder.
   * @param {string} folder
   */
  namesIn(folder) {
    const isTop = folder === this.#disk.root || this.#members.isListed(folder);
    return isTop ? OUTPUT_NAMES : ["dist"];
  }

  /**
   * Returns the folder of build output in which a file lies, if it does.
   * @param {string} file
   */
  folderOf(file) {
    const folders = [...upwards(posix.dirname(file), this.#disk.root)].filter(
      (folder) => !isUnder(this.#disk.root, folder),
    );
    return (
      folders.find((folder) => this.#declared.has(folder)) ??
      folders.findLast((folder) => this.#looksBuilt(folder))
    );
  }

  /**
   * Returns the source from which a file that is none would be built.
   * @param {string} file
   * @param {string | undefined} member The package through whose name the file was asked for.
   * @param {Set<string>} probed Gets the stem of each source that would have done.
   */
  sourceOf(file, member, probed) {
    if (!ENDING.test(file)) return undefined;
    const output = this.folderOf(file);
    const stem = file.replace(ENDING, "");
    if (!output && (!member || !isUnder(stem, member) || this.sourceAt(stem, probed)))
      return undefined;
    const home =
      member ?? this.#members.packageOf(posix.dirname(output ?? file)) ?? this.#disk.root;
    const origins = [
      ...(this.#declared.get(output ?? "") ?? []),
      ...SOURCE_FOLDERS.map((name) => `${home}/${name}`),
      home,
    ];
    let rest = stem.slice((output ?? home).length + 1).replace(FORMAT_ENDING, "");
    for (;;) {
      for (const origin of origins) {
        const source = origin !== output && this.sourceAt(`${origin}/${rest}`, probed);
        if (source) return source;
      }
      // A build for several formats puts each in a folder of its own.
      const [first = "", ...others] = rest.split("/");
      if (!others.length || !FORMAT_NAME.test(first)) return undefined;
      rest = others.join("/");
    }
  }

  /**
   * Returns a member's source for an import, when its manifest leads only to a bundle.
   * @param {string} member
   * @param {string} subpath What follows the package's name in the import.
   * @param {Set<string>} probed
   */
  entryOf(member, subpath, probed) {
    const named = subpath ? undefined : this.#members.manifest(member)?.["source"];
    const rests = subpath ? [subpath] : ["index", "main", posix.basename(member)];
    const paths = rests.flatMap((rest) => [...SOURCE_FOLDERS.map((f) => `${f}/${rest}`), rest]);
    for (const path of typeof named === "string" ? [named, ...paths] : paths) {
      const stem = `${member}/${path.replace(/^\.\//, "")}`.replace(ENDING, "");
      const source = this.sourceAt(stem, probed);
      if (source) return source;
    }
    return undefined;
  }

  /**
   * Returns the source that has this path but for its ending, or the `index` in that folder.
   * @param {string} stem
   * @param {Set<string>} probed
   */
  sourceAt(stem, probed) {
    const disk = this.#disk;
    probed.add(stemOf(stem));
    const files = [stem, `${stem}/index`].flatMap((path) => SOURCE_ENDINGS.map((e) => path + e));
    // Another project's sources are not listed, so the disk is asked.
    return disk.isInside(stem)
      ? files.find((file) => disk.sources.has(file))
      : files.find((file) => !/\.d\.ts$/.test(file) && disk.isFile(file));
  }

  /**
   * A folder that holds a source is no output, and a package may well be called `lib`.
   * @param {string} folder
   */
  #looksBuilt(folder) {
    if (this.#disk.sourceFolders.has(folder) || this.#members.isListed(folder)) return false;
    return this.namesIn(posix.dirname(folder)).includes(posix.basename(folder));
  }
}

/**
 * Returns what all the files that one import could mean have in common: no ending, and no `index`.
 * @param {string} file
 */
function stemOf(file) {
  return file.replace(ENDING, "").replace(/(?:\/index)+$/, "");
}

/**
 * Returns where a tsconfig has the compiler write, unless that is among its own files.
 * @param {string} home The tsconfig's folder.
 * @param {import("typescript").CompilerOptions} options
 */
function outputFoldersOf(home, { outDir, declarationDir }) {
  return [outDir ?? home, declarationDir ?? home].filter((folder) => !isUnder(home, folder));
}

/** @param {string[]} files */
function commonFolder([first, ...others]) {
  if (first === undefined) return undefined;
  return [...upwards(posix.dirname(first))].find((folder) =>
    others.every((f) => isUnder(f, folder)),
  );
}

module.exports = { Outputs, outputFoldersOf, stemOf };
