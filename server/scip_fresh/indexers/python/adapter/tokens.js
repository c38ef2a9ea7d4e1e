// Gives the text of a part of a file without its layout, comments and docstrings.
"use strict";

/** @typedef {import("./pyright").Node} Node */

const Type = { NewLine: 2, Indent: 3, Dedent: 4, String: 5 };
const MEANINGFUL_COMMENT = /^\s*type:(?!\s*ignore)/;

class Tokens {
  /** @param {import("./pyright").ParseResults} parsed */
  constructor({ text, tokenizerOutput }) {
    this.source = text;
    this.all = tokenizerOutput.tokens._items;
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  text(start, end) {
    let [first, last] = [this.#indexOf(start), this.#indexOf(end)];
    while (first < last && isLayout(this.all[first])) first++;
    while (first < last && isLayout(this.all[last - 1])) last--;
    // A type comment belongs to the end of its line.
    if (this.all[last]?.type === Type.NewLine) last++;
    const words = [];
    for (let at = first; at < last; at++) words.push(this.#isDocstring(at) ? '""' : this.#word(at));
    return words.join(" ");
  }

  /**
   * Returns the words that may be names. Annotations can hold them inside strings.
   * @param {number} start
   * @param {number} end
   */
  names(start, end) {
    return new Set(this.text(start, end).match(/[\p{ID_Start}_]\p{ID_Continue}*/gu));
  }

  /** @param {Node} statement Returns its first word, which tells `async with` from `with`. */
  keywordsOf({ start }) {
    return this.#word(this.#indexOf(start));
  }

  /** @param {Node} definition Returns the comment that gives a function's types, if any. */
  typeCommentOf({ functionAnnotationComment: comment }) {
    return comment ? this.source.slice(comment.start, comment.start + comment.length) : "";
  }

  /** Returns every string that could be a docstring, even on the line of its definition. */
  docstrings() {
    const found = this.all.map((_, at) => (this.#isLastString(at) ? this.#word(at) : ""));
    return found.filter(Boolean).join("\n");
  }

  /** @param {number} at */
  #isLastString(at) {
    return this.all[at]?.type === Type.String && this.all[at + 1]?.type === Type.NewLine;
  }

  /** @param {number} at */
  #isDocstring(at) {
    return this.#isLastString(at) && (at === 0 || isLayout(this.all[at - 1]));
  }

  /** @param {number} at */
  #word(at) {
    const token = this.all[at];
    if (!token) return "";
    const word = isLayout(token)
      ? `<${token.type}>`
      : this.source.slice(token.start, token.start + token.length);
    const comments = token.comments?.filter(({ value }) => MEANINGFUL_COMMENT.test(value)) ?? [];
    return comments.map(({ value }) => value).join() + word;
  }

  /** @param {number} offset Returns the index of the first token that starts here or later. */
  #indexOf(offset) {
    let [low, high] = [0, this.all.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.all[middle]?.start ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** @param {import("./pyright").Token | undefined} token */
function isLayout(token) {
  return token !== undefined && token.type >= Type.NewLine && token.type <= Type.Dedent;
}

module.exports = { Tokens };
