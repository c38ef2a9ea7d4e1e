// Makes one document through an adapter, and puts its facts inside it.
//
// The facts are the document's last field, under a number that SCIP does not use, so other readers
// skip them and they go wherever the index goes. reindex/update/facts.py reads them.
"use strict";

const { createHash } = require("node:crypto");

const DOCUMENT = 2;
const EXTERNAL_SYMBOL = 3;
const SYMBOL_NAME = 1;
const FACTS = 7001;
const LENGTH_DELIMITED = 2;
const WORD_BYTES = 8;
const MAX_REMEMBERED_WORDS = 1_000_000;

/** @type {Map<string, Buffer>} */
const words = new Map();

/**
 * Returns the document and its external symbols by name, each as a whole field of an `Index`.
 * @param {import("./protocol").Session} session
 * @param {string} path
 * @param {string} maker Eight bytes, in hexadecimal, that identify the adapter and the indexer.
 */
function makeDocument(session, path, maker) {
  const encoded = session.index(path);
  const fields = [...fieldsOf(Buffer.from(encoded.buffer, encoded.byteOffset, encoded.length))];
  const [document, extra] = fields.filter(({ number }) => number === DOCUMENT);
  if (!document || extra) throw new Error(`The adapter did not make one document for ${path}.`);
  /** @type {Map<string, Buffer>} */
  const externals = new Map();
  for (const { number, body } of fields) {
    if (number === EXTERNAL_SYMBOL) externals.set(nameOf(body), field(number, [body]));
  }
  const facts = encodeFacts(session.describe(path), [...externals.keys()], maker);
  return { document: field(DOCUMENT, [document.body, field(FACTS, facts)]), externals };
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

module.exports = { makeDocument };
