// A private or protected member whose name no other file says is no part of what they see of its class.
// To say it only after `this.` or `super.`, as a subclass does, makes a file rest on that member alone.
"use strict";

const { remember } = require("./disk.js");
const { ts } = require("./indexer.js").indexer;
const { visibleOf } = require("./visible.js");

const WORD = /[\w$]+/g;
const MEMBER_NAME = /#?[\p{ID_Continue}$]+/gu;
const INHERITED_USE = /(?<![\w$#]|[^.]\.)(?:this|super)\.[\w$]+/g;
const DECLARED_PRIVATE =
  /\b(?:private|protected)\s+(?:(?:abstract|accessor|async|declare|get|override|readonly|set|static)\s+)*[\w$]+/g;

/** @typedef {import("typescript").ClassDeclaration} Class */
/** @typedef {import("typescript").ClassElement} Member */
/** @typedef {import("./visible.js").Visible} Visible */

/** How many documents have each word of one kind. They are counted when that is first asked. */
class Tally {
  /** @type {Map<string, number>} */
  #counts = new Map();
  /** @type {Map<string, Set<string>>} */
  #byFile = new Map();
  /** @type {unknown} The documents that the counts are those of. */
  #countedFor;
  #find;

  /** @param {(file: string) => Set<string>} find */
  constructor(find) {
    this.#find = find;
  }

  /** @param {string} file */
  forget(file) {
    this.#count(file, -1);
    this.#byFile.delete(file);
    this.#countedFor = undefined;
  }

  /**
   * Returns whether a document other than this one has the word.
   * @param {string} word
   * @param {string} file
   * @param {Map<string, unknown>} documented
   */
  isElsewhere(word, file, documented) {
    if (this.#countedFor !== documented) {
      for (const each of this.#byFile.keys()) if (!documented.has(each)) this.forget(each);
      for (const each of documented.keys()) {
        if (this.#byFile.has(each)) continue;
        this.#byFile.set(each, this.#find(each));
        this.#count(each, 1);
      }
      this.#countedFor = documented;
    }
    return (this.#counts.get(word) ?? 0) > (this.#byFile.get(file)?.has(word) ? 1 : 0);
  }

  /**
   * @param {string} file
   * @param {number} step
   */
  #count(file, step) {
    for (const word of this.#byFile.get(file) ?? []) {
      const count = (this.#counts.get(word) ?? 0) + step;
      if (count) this.#counts.set(word, count);
      else this.#counts.delete(word);
    }
  }
}

class Privacy {
  #words;
  #privateNames;

  /** @param {(file: string) => string} textOf */
  constructor(textOf) {
    this.#words = new Tally((file) => wordsIn(textOf(file), file));
    this.#privateNames = new Tally((file) => privateNamesIn(textOf(file)));
  }

  /** @param {string[]} changed */
  forget(changed) {
    for (const tally of [this.#words, this.#privateNames])
      for (const file of changed) tally.forget(file);
  }

  /**
   * Returns the words of a file that another document gives to a private member.
   * @param {import("typescript").SourceFile} file
   * @param {Map<string, unknown>} documented
   */
  namedBy({ fileName, text }, documented) {
    const words = [...wordsIn(text, fileName)];
    return words.filter((word) => this.#privateNames.isElsewhere(word, fileName, documented));
  }

  /**
   * Returns the members of a class that nothing outside it names, by their names.
   * @param {Class} owner
   * @param {import("./facts.js").Compilation} compilation
   */
  unnamedIn(owner, { program, documented }) {
    const file = owner.getSourceFile();
    /** @type {Map<string, Member[]>} */
    const byName = new Map();
    for (const member of owner.members) {
      const { name } = member;
      if (name && ts.isMemberName(name)) remember(byName, name.text, () => []).push(member);
    }
    const declared = privateNamesIn(owner.getText());
    const outside = file.text.slice(0, owner.pos) + file.text.slice(owner.end);
    const isUnnamed = (/** @type {string} */ name) =>
      declared.has(name) &&
      !outside.includes(name) &&
      !this.#words.isElsewhere(name, file.fileName, documented) &&
      !program
        .getSourceFiles()
        .some((each) => !documented.has(each.fileName) && each.identifiers.has(name));
    return new Map(
      [...byName].filter(
        ([name, members]) => name.startsWith("#") || (members.every(isShielded) && isUnnamed(name)),
      ),
    );
  }
}

/**
 * Returns what other files see of a class. An unnamed member counts only if what they do see names
 * it, or if it has a say in which of the class's instances can stand for each other.
 * @param {Class} owner
 * @param {Map<string, Member[]>} unnamed
 * @param {import("./visible.js").Lens} lens
 * @returns {Visible & { unseen: ReturnType<typeof unseenParts> }}
 */
function visibleClass(owner, unnamed, lens) {
  const file = owner.getSourceFile();
  const all = [...unnamed.values()].flat();
  const pieces = [visibleOf(owner, file, lens, all)];
  const pending = new Map(
    [...unnamed].map(([name, members]) => [
      name,
      members.map((each) => visibleOf(each, file, lens)),
    ]),
  );
  // The list grows as it is walked.
  for (const { text } of pieces) {
    for (const [name, visibles] of pending) {
      if (!text.includes(name) && !visibles.some((each) => isGeneric(each, owner))) continue;
      pending.delete(name);
      pieces.push(...visibles);
    }
  }
  return {
    text: [...pieces.map(({ text }) => text), shieldOf(owner, true), shieldOf(owner, false)].join(),
    mentions: pieces.flatMap(({ mentions }) => mentions),
    declarations: pieces.flatMap(({ declarations }) => declarations),
    unseen: unseenParts(owner, pending),
  };
}

/**
 * Returns a part for each of these members, and the key under which a subclass would need it.
 * @param {Class} owner
 * @param {Map<string, Visible[]>} members
 */
function unseenParts(owner, members) {
  const partFor = (/** @type {string} */ name) => `${owner.name?.text ?? ""}.${name}`;
  /** @param {Visible} member */
  const withOthers = (member) => {
    const others = member.text.match(MEMBER_NAME)?.filter((word) => members.has(word)) ?? [];
    const mentions = [...member.mentions, ...others.map((name) => ({ names: [partFor(name)] }))];
    return { ...member, mentions };
  };
  return [...members].map(([name, visibles]) => ({
    part: partFor(name),
    key: unseenKey(name),
    makers: visibles.map((member) => () => withOthers(member)),
  }));
}

/** @type {WeakMap<import("typescript").SourceFile, Set<string>>} */
const ownNames = new WeakMap();

/**
 * Returns the key of the member that a route may take from a class in another file.
 * @param {string[]} names
 * @param {import("typescript").SourceFile} file
 */
function inheritedKeyOf([first, member], file) {
  if (!member || (first !== "this" && first !== "super")) return undefined;
  const isOwn = remember(ownNames, file, () => privateNamesIn(file.text)).has(member);
  return isOwn ? undefined : unseenKey(member);
}

/** @param {string} name */
function unseenKey(name) {
  return name.startsWith("#") ? undefined : `unseen ${name}`;
}

/**
 * Returns whether a member's type may depend on the class's type parameters, or on `this`.
 * @param {Visible} visible
 * @param {Class} owner
 */
function isGeneric({ mentions, declarations }, owner) {
  const parameters = owner.typeParameters?.map(({ name }) => name.text) ?? [];
  return (
    declarations.some((each) => each === owner || each.parent === owner) ||
    mentions.some(({ names: [first = "", member] }) =>
      first === "this" ? !member || parameters.length > 0 : parameters.includes(first),
    )
  );
}

/** @param {Member} member */
function isShielded(member) {
  const flags =
    ts.getCombinedModifierFlags(member) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return flags !== 0 || (member.name !== undefined && ts.isPrivateIdentifier(member.name));
}

/**
 * One such member sets a class apart from all others, whatever its name, unless it is optional.
 * @param {Class} owner
 * @param {boolean} isStatic Whether this is about the class itself, or about its instances.
 */
function shieldOf({ members }, isStatic) {
  const shielded = members.filter(
    (each) => each.name && isShielded(each) && ts.isStatic(each) === isStatic,
  );
  const isOptional = (/** @type {Member} */ each) => "questionToken" in each && each.questionToken;
  return !shielded.length ? "open" : shielded.every(isOptional) ? "weak" : "shielded";
}

/**
 * @param {string} text
 * @param {string} file In JavaScript, `this.name` may declare a member.
 */
function wordsIn(text, file) {
  const said = ts.hasJSFileExtension(file) ? text : text.replace(INHERITED_USE, "");
  return new Set(said.match(WORD));
}

/** @param {string} text */
function privateNamesIn(text) {
  return new Set(text.match(DECLARED_PRIVATE)?.map((each) => each.split(/\s/).at(-1) ?? ""));
}

module.exports = { Privacy, inheritedKeyOf, visibleClass };
