// Takes from a file's earlier document the occurrences of each unit that an edit cannot have changed.
"use strict";

const { remember } = require("./disk.js");
const { scip } = require("./indexer.js").indexer;

/** @typedef {import("typescript").SourceFile} SourceFile */
/** @typedef {import("./types").Occurrence} Occurrence */
/** @typedef {import("./units.js").Unit} Unit */
/** @typedef {[hash: string, line: number, column: number, endLine: number, endColumn: number]} Note */

/**
 * A unit of the earlier document that is still in the file.
 * @typedef {{ unit: Unit, shift: number, occurrences: Occurrence[] }} Match
 */

class Reuse {
  /** @type {Set<import("typescript").Node>} The units that need no visit. */
  nodes = new Set();
  /** @type {Set<string>} The keys that those rest on. */
  assumed = new Set();
  /** @type {Set<Match>} */
  #kept = new Set();
  /** @type {Map<string, { match: Match | undefined, range: number[] }[]>} By symbol. */
  #definitions = new Map();
  /** @type {import("./types").SymbolInformation[]} */
  #symbols = [];

  /**
   * @param {Unit[]} units
   * @param {SourceFile} file
   * @param {import("../../node/protocol").Earlier} earlier
   */
  constructor(units, file, earlier) {
    const notes = /** @type {Note[]} */ (earlier.notes ?? []);
    const matches = matchesOf(notes, units, file);
    for (const match of matches) {
      const needs = match?.unit.needs?.();
      if (!match || !needs || [...needs].some(earlier.hasChanged)) continue;
      this.#kept.add(match);
      for (const key of needs) this.assumed.add(key);
    }
    if (!this.#kept.size) return;
    const { occurrences, symbols } = scip.Document.deserializeBinary(earlier.document);
    this.#symbols = symbols;
    for (const [occurrence, position] of placed(occurrences, notes)) {
      const { symbol, symbol_roles, range } = occurrence;
      const match = matches[position];
      match?.occurrences.push(occurrence);
      if (symbol_roles) remember(this.#definitions, symbol, () => []).push({ match, range });
    }
    for (let size; size !== this.#kept.size;) {
      size = this.#kept.size;
      for (const match of this.#kept) if (!this.#standsAlone(match)) this.#kept.delete(match);
    }
    for (const { unit } of this.#kept) this.nodes.add(unit.node);
  }

  /**
   * Returns what the kept units hold, moved to where they stand now.
   * @param {Map<string, string>} locals The new visit's local symbols, by their line and column.
   * @returns {import("./types").Lists}
   */
  lists(locals) {
    /** @param {{ symbol: string }} entry */
    const rename = (entry) => {
      const { symbol } = entry;
      if (!isLocal(symbol)) return;
      const [{ match, range: [line = 0, column] } = { range: [] }] =
        this.#definitions.get(symbol) ?? [];
      entry.symbol = locals.get([line + (match?.shift ?? 0), column].join()) ?? `${symbol} before`;
    };
    const occurrences = [...this.#kept].flatMap(({ occurrences, shift }) => {
      for (const each of occurrences) {
        rename(each);
        if (!shift) continue;
        each.range = shifted(each.range, shift);
        if (each.enclosing_range.length)
          each.enclosing_range = shifted(each.enclosing_range, shift);
      }
      return occurrences;
    });
    const symbols = this.#symbols.filter(({ symbol }) => this.#isKept(symbol));
    for (const entry of symbols) [entry, ...entry.relationships].forEach(rename);
    return { occurrences, symbols };
  }

  /**
   * The definitions of one symbol share its entry, and a local one is known only by its place.
   * @param {Match} match
   */
  #standsAlone({ occurrences }) {
    return occurrences.every(({ symbol, symbol_roles }) =>
      symbol_roles
        ? this.#isKept(symbol)
        : !isLocal(symbol) || this.#definitions.get(symbol)?.[0]?.match !== undefined,
    );
  }

  /** @param {string} symbol */
  #isKept(symbol) {
    return this.#definitions.get(symbol)?.every(({ match }) => match && this.#kept.has(match));
  }
}

/**
 * Returns what the next update must know of a document's units.
 * @param {Unit[]} units
 * @param {SourceFile} file
 * @param {Occurrence[]} entangled In order. The units that hold one of these are left out.
 */
function notesOn(units, file, entangled) {
  const notes = units.map((unit) => noteOn(unit, file));
  const unsafe = new Set([...placed(entangled, notes)].map(([, position]) => position));
  return notes.filter((_, position) => !unsafe.has(position));
}

/**
 * @param {Unit} unit
 * @param {SourceFile} file
 * @returns {Note}
 */
function noteOn({ node, hash }, file) {
  const start = file.getLineAndCharacterOfPosition(node.getStart(file));
  const end = file.getLineAndCharacterOfPosition(node.end);
  return [hash, start.line, start.character, end.line, end.character];
}

/**
 * Returns the match of each note. A hash that two units share says too little.
 * @param {Note[]} notes
 * @param {Unit[]} units
 * @param {SourceFile} file
 * @returns {(Match | undefined)[]}
 */
function matchesOf(notes, units, file) {
  /** @type {Map<string, { before: number, now: Unit[] }>} */
  const byHash = new Map();
  for (const [hash] of notes) remember(byHash, hash, () => ({ before: 0, now: [] })).before++;
  for (const unit of units) byHash.get(unit.hash)?.now.push(unit);
  return notes.map(([hash, line]) => {
    const { before = 0, now: [unit, twin] = [] } = byHash.get(hash) ?? {};
    if (!unit || twin || before > 1) return undefined;
    return { unit, shift: noteOn(unit, file)[1] - line, occurrences: [] };
  });
}

/**
 * Yields each occurrence with the position of the note that holds it, or -1. Both are in order.
 * @param {Occurrence[]} occurrences
 * @param {Note[]} notes
 * @returns {Generator<[Occurrence, number]>}
 */
function* placed(occurrences, notes) {
  let position = 0;
  for (const occurrence of occurrences) {
    const [line = 0, column = 0, ...end] = occurrence.range;
    let note;
    while ((note = notes[position]) && (line - note[3] || column - note[4]) >= 0) position++;
    // The file's own symbol has an empty range at its very start.
    const isInside = note && (line - note[1] || column - note[2]) >= 0 && end.some(Boolean);
    yield [occurrence, isInside ? position : -1];
  }
}

/**
 * @param {number[]} range Three numbers, or four if it ends on another line.
 * @param {number} lines
 */
function shifted(range, lines) {
  return range.map((n, at) => (at === 0 || (at === 2 && range.length === 4) ? n + lines : n));
}

/** @param {string} symbol */
function isLocal(symbol) {
  return symbol.startsWith("local ");
}

module.exports = { Reuse, isLocal, notesOn };
