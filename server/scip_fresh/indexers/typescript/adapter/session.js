// Answers the harness. layout.js decides how each file is compiled, survey.js which files get a
// document, document.js makes one, and facts.js says which edits can change it.
"use strict";

const { pathToFileURL } = require("node:url");
const { FileNames, encodeDocument } = require("./document.js");
const { findGaps } = require("./gaps.js");
const { scip, version } = require("./indexer.js").indexer;
const { layOut } = require("./layout.js");
const { Programs } = require("./programs.js");
const { Survey } = require("./survey.js");

/** @typedef {import("./types").Job} Job */

class Session {
  #job;
  #layout;
  #names;
  #programs = new Programs();
  #survey = new Survey();
  /** @type {import("./survey.js").Findings | undefined} */
  #findings;

  /** @param {Job} job */
  constructor(job) {
    this.#job = job;
    this.#layout = layOut(job);
    this.#names = new FileNames(this.#layout.disk.root);
  }

  /**
   * @param {Job} job
   * @param {string[]} changed
   */
  refresh(job, changed) {
    const files = changed.map((path) => this.#layout.disk.absolute(path));
    const isReshaped = JSON.stringify(job) !== JSON.stringify(this.#job);
    this.#job = job;
    if (isReshaped) {
      this.#layout = layOut(job);
      this.#names = new FileNames(this.#layout.disk.root);
    }
    if (this.#survey.rescan(files) || isReshaped) this.#findings = undefined;
    this.#programs.forget(files, isReshaped);
    return this.documents();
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

  /** @param {string} path */
  index(path) {
    const { program, file } = this.#open(path);
    return encodeDocument(program, file, this.#layout.disk, this.#names);
  }

  describe() {
    return { offers: { "*": "" }, restsOn: {}, needs: [] };
  }

  gaps() {
    return findGaps(this.#job, this.#layout, this.#found());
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
    return { project, program, file };
  }
}

module.exports = { Session };
