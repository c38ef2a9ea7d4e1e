// The adapter for scip-python. ../../node/protocol.d.ts says what an adapter is.
//
// program.js loads files, while layout.js and resolver.js decide where imports lead. visitor.js
// and document.js make a document, while lookups.js notes what Pyright looks at. needs.js and
// offers.js turn that into the facts that decide what an edit affects.
"use strict";

const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { loadBundle } = require("./bundle.js");
const { encodeDocument } = require("./document.js");
const { ignoredFilesInUse } = require("./ignored.js");
const { CopyingMap, Lookups, installWatchers, noteFile, observe } = require("./lookups.js");
const { needsOf } = require("./needs.js");
const { namesOffered, offersOf } = require("./offers.js");
const { Program } = require("./program.js");
const { defineVisitor } = require("./visitor.js");
const { relativePath } = require("./paths.js");

/** @typedef {import("../../node/protocol").Job<import("./settings").Settings>} Job */
/** @typedef {import("../../node/protocol").Gap} Gap */
/** @typedef {import("./pyright").ParseResults} ParseResults */

const VERSION = "0.6.6";
const UTF8 = 1;

/**
 * @param {Job} job
 * @returns {import("../../node/protocol").Session<import("./settings").Settings>}
 */
function open(job) {
  const bundle = loadBundle(job.indexer, CopyingMap);
  const { scip } = bundle.scip;
  const Visitor = defineVisitor(bundle);
  let program = new Program(bundle, job, noteFile);
  installWatchers(bundle, (file) => !/^(stdlib|stubs)$/.test(program.layout.placeOf(file).kind));
  /** @type {string[]} */
  let changed = [];
  /** @type {Map<string, string>} Why each document made since the last refresh failed, or "". */
  const failures = new Map();
  /** @type {import("../../node/protocol").Facts} */
  let facts = { offers: {}, restsOn: {}, needs: [] };
  /** @param {string} relative */
  const absolute = (relative) => path.join(job.root, relative);

  /**
   * Returns a file's encoded document, and what makes its offers.
   * @param {string} relative
   */
  function visit(relative) {
    const document = new scip.Document({ relative_path: relative });
    const { sourceFile, evaluator } = program.begin(absolute(relative));
    const { pyright, config, layout } = program;
    const { parseTree } = /** @type {ParseResults} */ (sourceFile.getParseResults());
    const visitor = new Visitor(
      {
        document,
        sourceFile,
        evaluator,
        // The visitor throws where there is no hover text, as in code that cannot be reached.
        program: {
          getHoverForPosition: (...given) => pyright.getHoverForPosition(...given) ?? { parts: [] },
        },
        pyrightConfig: config,
        scipConfig: { projectName: "", projectVersion: "" },
        externalSymbols: new Map(),
        globalSymbols: new Map(),
      },
      layout,
    );
    visitor.walk(parseTree);
    const runsToItsEnd = evaluator.isAfterNodeReachable(parseTree);
    const offers = () => offersOf(bundle, layout, sourceFile, runsToItsEnd);
    return { bytes: encodeDocument(bundle, document, visitor.outside), offers };
  }

  return {
    refresh(next, paths, { added, removed }) {
      const moved = [...added, ...removed].map(absolute);
      const isAlike = !moved.length && JSON.stringify(next) === JSON.stringify(job);
      [job, changed] = [next, paths.map(absolute)];
      failures.clear();
      if (isAlike) program.reload(changed);
      else program = new Program(bundle, job, noteFile);
      return moved.some((file) => program.layout.decidesRoots(file)) ? job.sources : [];
    },

    metadata() {
      const metadata = new scip.Metadata({
        project_root: pathToFileURL(job.root).toString(),
        text_document_encoding: UTF8,
        tool_info: new scip.ToolInfo({ name: "scip-python", version: VERSION, arguments: [] }),
      });
      return new scip.Index({ metadata }).serializeBinary();
    },

    documents(previous) {
      const starts = previous ? changed : program.layout.sources;
      const ignored = ignoredFilesInUse(program, starts, (previous ?? []).map(absolute));
      return [...job.sources, ...ignored.map((file) => relativePath(job.root, file)).sort()];
    },

    index(relative) {
      const file = absolute(relative);
      const lookups = new Lookups();
      let bytes, offers;
      try {
        const made = observe(lookups, () => visit(relative));
        [bytes, offers] = [made.bytes, made.offers()];
        failures.set(relative, "");
      } catch (error) {
        console.error(`${relative} was skipped:`, error);
        failures.set(relative, error instanceof Error ? error.message : String(error));
        const documents = [new scip.Document({ relative_path: relative })];
        bytes = new scip.Index({ documents }).serializeBinary();
        // Nothing is known of what others see in this file, so all are redone when it changes.
        const text = program.parsed(file).getParseResults()?.text ?? "";
        offers = { ...namesOffered(job.root, file), "*": text };
      }
      facts = { offers, restsOn: {}, needs: needsOf(bundle, program, file, lookups) };
      return bytes;
    },

    describe: () => facts,

    gaps() {
      /** @type {Gap[]} */
      const gaps = [];
      for (const [relative, reason] of failures) {
        const summary = `${relative} was skipped: scip-python failed on it (${reason})`;
        if (reason) gaps.push({ cause: "skipped", paths: [relative], summary });
      }
      return gaps;
    },
  };
}

module.exports = { open };
