// Says what the index lacks, with the cause first and then the fix.
"use strict";

const { isBuiltin } = require("node:module");
const { posix } = require("node:path");
const { untraced } = require("../../node/trace.js");
const { Disk, remember, upwards } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;
const { Members } = require("./members.js");

const FILE_NOT_FOUND = 6053;
const CANNOT_READ_FILE = 5083;
const NAMES_SHOWN = 3;
const MANAGERS = new Map([
  ["pnpm-lock.yaml", "pnpm"],
  ["pnpm-workspace.yaml", "pnpm"],
  ["yarn.lock", "yarn"],
  ["bun.lock", "bun"],
  ["bun.lockb", "bun"],
  ["package-lock.json", "npm"],
]);

/** @typedef {import("./layout.js").Layout} Layout */
/** @typedef {import("../../node/protocol").Gap} Gap */

/**
 * @param {import("./types").Job} job
 * @param {Layout} layout
 * @param {import("./survey.js").Findings} findings
 */
function findGaps(job, layout, findings) {
  // Lock files and declared versions cannot change the index, so they must not become inputs. The
  // disk is asked afresh, so that no untraced answer is remembered for something that is traced.
  return untraced(() => {
    const disk = new Disk(job);
    const own = { ...layout, disk, members: new Members(disk, job.settings.packages) };
    return [...failedProjects(own), ...missingDependencies(own, findings)];
  });
}

/**
 * @param {Map<string, number>} unfinished The line at which the compiler gave up, by document.
 * @returns {Gap[]}
 */
function unfinishedGaps(unfinished) {
  return [...unfinished].map(([path, line]) => ({
    cause: "skipped",
    paths: [path],
    summary: `TypeScript gave up on the statement at ${path}:${line}. Simplify it, or list the file under \`exclude\``,
  }));
}

/**
 * @param {Layout} layout
 * @returns {Gap[]}
 */
function failedProjects(layout) {
  const { disk, projects } = layout;
  /** @type {Map<import("./configs.js").Config, string[]>} */
  const failed = new Map();
  for (const { config, sources } of projects.all) {
    if (config?.errors.length) failed.set(config, [...(failed.get(config) ?? []), ...sources]);
  }
  return [...failed].map(([config, sources]) => ({
    cause: "project_failed",
    paths: sources.map((file) => disk.relative(file)).sort(),
    summary: explain(config, layout),
  }));
}

/**
 * @param {import("./configs.js").Config} config
 * @param {Layout} layout
 */
function explain({ file, errors }, layout) {
  const { disk, members } = layout;
  const folder = posix.dirname(file);
  const part = disk.relative(folder) || "the project";
  const name = disk.relative(file);
  // A missing base explains whatever other errors there are.
  const absent = errors.find(({ code }) => code === FILE_NOT_FOUND || code === CANNOT_READ_FILE);
  const error = absent ?? /** @type {import("typescript").Diagnostic} */ (errors[0]);
  const message = ts.flattenDiagnosticMessageText(error.messageText, " ");
  const base = absent && /'(.*)'/.exec(message)?.[1];
  if (!base) {
    const line = error.file?.getLineAndCharacterOfPosition(error.start ?? 0).line;
    const place = error.file ? `${disk.relative(error.file.fileName)}:${(line ?? 0) + 1}` : name;
    return `${part} was skipped: correct ${place}: ${message.replaceAll(`${disk.root}/`, "").replace(/\.$/, "")}`;
  }
  const inPackage = base.split("node_modules/").at(-1) ?? base;
  const { packageName } = ts.parsePackageName(inPackage);
  const declared = members.declaration(packageName, folder);
  if (declared && !isInstalled(packageName, folder, layout)) {
    return `${adviceFor(declared.folder, layout)}. Until then ${part} is skipped, because ${name} extends ${inPackage}`;
  }
  const shown = ts.isRootedDiskPath(base)
    ? ts.getRelativePathFromDirectory(folder, base, false)
    : base;
  return `${part} was skipped: its tsconfig extends ${shown}, which is missing. Generate that file, or correct \`extends\` in ${name}`;
}

/**
 * Only packages that a source imports count, since the others could not change the index.
 * @param {Layout} layout
 * @param {import("./survey.js").Findings} findings
 * @returns {Gap[]}
 */
function missingDependencies(layout, { unresolved }) {
  const { disk, members } = layout;
  /** @type {Map<string, { names: Set<string>, paths: Set<string> }>} */
  const byAdvice = new Map();
  for (const { file, specifier } of unresolved) {
    if (ts.isExternalModuleNameRelative(specifier)) continue;
    const { packageName } = ts.parsePackageName(specifier);
    const names = isBuiltin(specifier)
      ? ["@types/node"]
      : [packageName, ts.getTypesPackageName(packageName)];
    const folder = posix.dirname(file);
    for (const name of names) {
      const declared = members.declaration(name, folder);
      if (!declared || members.find(name, folder) || isInstalled(name, folder, layout)) continue;
      const missing = remember(byAdvice, adviceFor(declared.folder, layout), () => {
        return { names: new Set([name]), paths: new Set([disk.relative(file)]) };
      });
      missing.names.add(name);
      missing.paths.add(disk.relative(file));
      break;
    }
  }
  return [...byAdvice].sort().map(([advice, { names, paths }]) => {
    const shown = [...names].sort().slice(0, NAMES_SHOWN).join(", ");
    const more = names.size > NAMES_SHOWN ? ` and ${names.size - NAMES_SHOWN} more` : "";
    const summary = `${advice}. Until then, references to ${shown}${more} lead nowhere`;
    return { cause: "dependencies_missing", paths: [...paths].sort(), summary };
  });
}

/**
 * @param {string} name
 * @param {string} from
 * @param {Layout} layout
 */
function isInstalled(name, from, { disk }) {
  return [...upwards(from)].some((folder) => disk.isFolder(`${folder}/node_modules/${name}`));
}

/**
 * Returns how to get the dependencies that the manifest in `home` declares.
 * @param {string} home
 * @param {Layout} layout
 */
function adviceFor(home, { disk, members }) {
  /** @type {(manager: string, folder: string) => string} */
  const install = (manager, folder) => {
    const where = folder === disk.root ? "" : ` in ${disk.relative(folder)}`;
    return `dependencies are not installed: run \`${manager} install\`${where}`;
  };
  for (const folder of upwards(home, disk.root)) {
    if (disk.isFile(`${folder}/.pnp.cjs`) || disk.isFile(`${folder}/.pnp.js`)) {
      return "scip-typescript cannot read Yarn Plug'n'Play's packages: set `nodeLinker: node-modules` in .yarnrc.yml and run `yarn install`";
    }
    const manifest = members.manifest(folder);
    const named = /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(String(manifest?.["packageManager"]))?.[0];
    const manager = named ?? [...MANAGERS].find(([lock]) => disk.isFile(`${folder}/${lock}`))?.[1];
    if (manager || manifest?.["workspaces"]) return install(manager ?? "npm", folder);
  }
  return install("npm", home);
}

module.exports = { findGaps, unfinishedGaps };
