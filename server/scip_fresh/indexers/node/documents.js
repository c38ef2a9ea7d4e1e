// Makes one document through an adapter, and puts its facts inside it.
//
// The facts are the document's last field, under a number that SCIP does not use, so other readers
// skip them and they go wherever the index goes. reindex/update/facts.py reads them.
"use strict";

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const { untraced } = require("./trace.js");

const DOCUMENT = 2;
const EXTERNAL_SYMBOL = 3;
const SYMBOL_NAME = 1;
const FACTS = 7001;
const NOTES = 7002;
const LENGTH_DELIMITED = 2;
const WORD_BYTES = 8;
/** The lengths of six lists, and the maker. */
const TRAILER_BYTES = 6 * 4 + WORD_BYTES;
const MAX_REMEMBERED_WORDS = 1_000_000;

/** @type {Map<string, Buffer>} */
const words = new Map();

/**
 * Returns the document and its external symbols by name, each as a whole field of an `Index`, and
 * the words for the keys that it assumes unchanged.
 * @param {import("./protocol").Session} session
 * @param {string} path
 * @param {string} maker Eight bytes, in hexadecimal, that identify the adapter and the indexer.
 * @param {import("./protocol").Earlier} [earlier]
 */
function makeDocument(session, path, maker, earlier) {
  const encoded = session.index(path, earlier);
  const fields = [...fieldsOf(Buffer.from(encoded.buffer, encoded.byteOffset, encoded.length))];
  const [document, extra] = fields.filter(({ number }) => number === DOCUMENT);
  if (!document || extra) throw new Error(`The adapter did not make one document for ${path}.`);
  /** @type {Map<string, Buffer>} */
  const externals = new Map();
  for (const { number, body } of fields) {
    if (number === EXTERNAL_SYMBOL) externals.set(nameOf(body), field(number, [body]));
  }
  const facts = session.describe(path);
  const parts = [
    document.body,
    ...(facts.notes ? [field(NOTES, [Buffer.from(JSON.stringify(facts.notes))])] : []),
    field(FACTS, encodeFacts(facts, [...externals.keys()], maker)),
  ];
  const assumed = Buffer.concat((facts.assumed ?? []).map(wordFor));
  return { document: field(DOCUMENT, parts), externals, assumed };
}

/** @typedef {[file: string, start: number, end: number]} Place Where a document lies in an index. */

/**
 * @param {Place} place That of a document which `makeDocument` made.
 * @param {Set<bigint>} changed The keys that have changed.
 * @returns {import("./protocol").Earlier}
 */
function earlierAt([file, start, stop], changed) {
  const piece = Buffer.alloc(stop - start);
  const descriptor = untraced(() => fs.openSync(file, "r"));
  fs.readSync(descriptor, piece, { position: start });
  fs.closeSync(descriptor);
  const [{ body: document } = { body: piece }] = fieldsOf(piece);
  let notes;
  for (const { number, body } of fieldsOf(document)) if (number === NOTES) notes = body;
  const end = document.length - TRAILER_BYTES;
  const count = document.readUInt32LE(document.length - WORD_BYTES - 4);
  const externals = new Set(numbersIn(document.subarray(end - count * WORD_BYTES, end)));
  return {
    document,
    notes: notes && /** @type {unknown} */ (JSON.parse(notes.toString())),
    isExternal: (symbol) => externals.has(wordFor(symbol).readBigUInt64LE()),
    hasChanged: (key) => changed.size > 0 && changed.has(wordFor(key).readBigUInt64LE()),
  };
}

/** @param {Buffer} words */
function numbersIn(words) {
  const length = words.length / WORD_BYTES;
  return Array.from({ length }, (_, position) => words.readBigUInt64LE(position * WORD_BYTES));
}

/**
 * Returns lists of 8-byte words, then the lengths of those lists, then the maker.
 * @param {import("./protocol").Facts} facts
 * @param {string[]} externals
 * @param {string} maker
 */
function encodeFacts({ offers, restsOn, needs }, externals, maker) {
  const offered = Object.keys(offers).sort();
  const pairs = Object.keys(restsOn)
    .sort()
    .flatMap((key) => distinct(restsOn[key] ?? []).map((target) => ({ key, target })));
  const lists = [
    distinct(needs).map(wordFor),
    offered.map(wordFor),
    offered.map((key) => digest(offers[key] ?? "")),
    pairs.map(({ key }) => wordFor(key)),
    pairs.map(({ target }) => wordFor(target)),
    distinct(externals).map(wordFor),
  ];
  const lengths = Buffer.alloc(4 * lists.length);
  lists.forEach((list, position) => lengths.writeUInt32LE(list.length, 4 * position));
  return [...lists.map((list) => Buffer.concat(list)), lengths, Buffer.from(maker, "hex")];
}

/** @param {string[]} keys */
function distinct(keys) {
  return [...new Set(keys)].sort();
}

/** @param {string} key */
function wordFor(key) {
  let word = words.get(key);
  if (!word) {
    if (words.size >= MAX_REMEMBERED_WORDS) words.clear();
    words.set(key, (word = digest(key)));
  }
  return word;
}

/** @param {string} text */
function digest(text) {
  // The copy comes from Node's pool of small buffers, which costs far less memory to keep.
  return Buffer.from(createHash("sha256").update(text).digest().subarray(0, WORD_BYTES));
}

/** @param {Buffer} symbolInformation */
function nameOf(symbolInformation) {
  for (const { number, body } of fieldsOf(symbolInformation)) {
    if (number === SYMBOL_NAME) return body.toString();
  }
  return "";
}

/**
 * Yields the strings and messages of a message whose other fields are varints.
 * @param {Buffer} message
 */
function* fieldsOf(message) {
  let position = 0;
  const varint = () => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = message.readUInt8(position++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  while (position < message.length) {
    const tag = varint();
    const length = varint();
    if (tag % 8 !== LENGTH_DELIMITED) continue;
    yield { number: tag >>> 3, body: message.subarray(position, (position += length)) };
  }
}

/**
 * @param {number} number
 * @param {Buffer[]} parts
 */
function field(number, parts) {
  const head = [];
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  for (let value of [number * 8 + LENGTH_DELIMITED, length]) {
    for (; value >= 128; value >>>= 7) head.push((value & 127) | 128);
    head.push(value);
  }
  return Buffer.concat([Buffer.from(head), ...parts]);
}

module.exports = { earlierAt, makeDocument, numbersIn };
