// Answers the harness. layout.js decides how each file is compiled, survey.js which files get a
// document, document.js makes one, and facts.js says which edits can change it. units.js and reuse.js
// spare the parts of an earlier document that they cannot.
"use strict";

const { pathToFileURL } = require("node:url");
const { Checkers } = require("./checkers.js");
const { parseCommentsOnDemand } = require("./comments.js");
const { remember } = require("./disk.js");
const { FileNames, encodeDocument } = require("./document.js");
const { Describer } = require("./facts.js");
const { findGaps, unfinishedGaps } = require("./gaps.js");
const { scip, version } = require("./indexer.js").indexer;
const { layOut } = require("./layout.js");
const { stemOf } = require("./outputs.js");
const { Privacy } = require("./privacy.js");
const { Programs } = require("./programs.js");
const { mayCompileOtherwise } = require("./projects.js");
const { Survey } = require("./survey.js");

/** Each group starts with a new checker, which must work out the shared types again. */
const GROUP_CHARACTERS = 1_200_000;
const MAX_GROUPS = 8;

/** @typedef {import("./types").Job} Job */

class Session {
  #job;
  #layout;
  #names;
  #survey = new Survey();
  #programs = new Programs((file) => this.#survey.read(file));
  #checkers = new Checkers();
  #privacy = new Privacy((file) => this.#survey.textOf(file));
  /** @type {import("./survey.js").Findings | undefined} */
  #findings;
  /** @type {WeakMap<import("typescript").Program, Describer>} */
  #describers = new WeakMap();
  /** @type {Map<string, number>} The line at which the compiler gave up, by document. */
  #unfinished = new Map();
  /** @type {Pick<import("../../node/protocol").Facts, "notes" | "assumed">} */
  #aboutUnits = {};

  /** @param {Job} job */
  constructor(job) {
    parseCommentsOnDemand();
    this.#job = job;
    this.#layout = layOut(job);
    this.#names = new FileNames(this.#layout.disk.root);
  }

  /**
   * @param {Job} job
   * @param {string[]} changed
   * @param {{ added: string[], removed: string[] }} kinds
   */
  refresh(job, changed, { added, removed }) {
    const files = changed.map((path) => this.#layout.disk.absolute(path));
    // A file that is no source can come, go or start to declare globals with no change to the job.
    const isReshaped =
      JSON.stringify(job) !== JSON.stringify(this.#job) ||
      (this.#findings !== undefined && files.some((file) => !this.#layout.disk.sources.has(file)));
    this.#job = job;
    // A checker that gave up was left in the middle of its work.
    if (this.#unfinished.size) this.#checkers.clear();
    this.#unfinished.clear();
    this.#privacy.forget(files);
    if (isReshaped) {
      this.#layout = layOut(job);
      this.#names = new FileNames(this.#layout.disk.root);
    }
    const before = this.#findings?.documented;
    if (this.#survey.rescan(files) || isReshaped) this.#findings = undefined;
    const isSame =
      [...(before?.keys() ?? [])].join() === [...this.#found().documented.keys()].join();
    this.#programs.forget(files, isReshaped || !isSame);

    const { disk } = this.#layout;
    const { documents, documented, stems, usesSkipped } = this.#found();
    // A source of a project that failed has no facts to say who rests on it.
    const gone = new Set(removed.map((path) => disk.absolute(path)));
    const skipped = files.filter((file) => !documented.has(file) && !gone.has(file));
    if (skipped.some((file) => usesSkipped || stems.has(stemOf(file)))) return this.documents();
    const moved = [...added, ...removed].map((path) => disk.absolute(path));
    const affected = [...documents].filter(([project]) => mayCompileOtherwise(project, moved));
    return affected.flatMap(([, each]) => each.map((file) => disk.relative(file)));
  }

  metadata() {
    const metadata = new scip.Metadata({
      project_root: pathToFileURL(this.#job.root).toString(),
      text_document_encoding: scip.TextEncoding.UTF8,
      tool_info: new scip.ToolInfo({ name: "scip-typescript", version }),
    });
    return new scip.Index({ metadata }).serializeBinary();
  }

  /** A project's documents stand together, so that its program is built once. */
  documents() {
    const files = [...this.#found().documents.values()].flat();
    return files.map((file) => this.#layout.disk.relative(file));
  }

  /** A large project is cut into a few groups of about the same amount of text. */
  groups() {
    return [...this.#found().documents.values()].flatMap((files) => {
      const total = files.reduce((sum, file) => sum + this.#survey.textOf(file).length, 0);
      const count = Math.min(Math.round(total / GROUP_CHARACTERS) || 1, MAX_GROUPS);
      /** @type {Map<number, string[]>} */
      const groups = new Map();
      let before = 0;
      for (const file of files) {
        const position = Math.floor((count * before) / (total + 1));
        remember(groups, position, () => []).push(this.#layout.disk.relative(file));
        before += this.#survey.textOf(file).length;
      }
      return [...groups.values()];
    });
  }

  /** The order of a union's members in hover text depends on what a checker has seen before. */
  startGroup() {
    this.#checkers.clear();
  }

  /**
   * @param {string} path
   * @param {import("../../node/protocol").Earlier} [given]
   */
  index(path, given) {
    const { file, describer } = this.#open(path);
    const neededByAll = ["*", ...describer.neededByAll];
    const earlier = given && !neededByAll.some(given.hasChanged) ? given : undefined;
    const units = describer.unitsOf(file);
    const made = encodeDocument(describer.compilation, file, this.#names, units, earlier);
    if (made.failedAt) this.#unfinished.set(path, made.failedAt);
    else this.#unfinished.delete(path);
    const assumed = made.assumed ? [...made.assumed, ...neededByAll] : [];
    this.#aboutUnits = { notes: made.notes, assumed };
    return made.bytes;
  }

  /** @param {string} path */
  describe(path) {
    const { file, describer } = this.#open(path);
    return { ...describer.describe(file), ...this.#aboutUnits };
  }

  gaps() {
    return [
      ...findGaps(this.#job, this.#layout, this.#found()),
      ...unfinishedGaps(this.#unfinished),
    ];
  }

  #found() {
    return (this.#findings ??= this.#survey.run(this.#layout, this.#job.settings.excluded));
  }

  /** @param {string} path */
  #open(path) {
    const layout = this.#layout;
    const name = layout.disk.absolute(path);
    const { documents, documented } = this.#found();
    const project = documented.get(name);
    if (!project) throw new Error(`${path} gets no document.`);
    const roots = () => [
      ...new Set([...layout.projects.rootsOf(project), ...(documents.get(project) ?? [])]),
    ];
    const program = this.#programs.of(project, layout, roots);
    const file = program.getSourceFile(name);
    if (!file) throw new Error(`TypeScript could not read ${path}.`);
    const checker = this.#checkers.for(project, program, file);
    if (this.#describers.get(program)?.compilation.checker !== checker)
      this.#describers.delete(program);
    const compilation = {
      checker,
      layout,
      project,
      program,
      documents: documents.get(project) ?? [],
      documented,
      privacy: this.#privacy,
    };
    const describer = remember(this.#describers, program, () => new Describer(compilation));
    return { file, describer };
  }
}

module.exports = { Session };
