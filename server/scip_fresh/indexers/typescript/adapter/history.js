// In a few places, what TypeScript's checker answers depends on what it was asked before, so an update
// would differ from a full run. This changes them in the copy that is loaded, never on the disk.
"use strict";

/** The checker's source gets `sortedByOrigin` under this name. */
const HOOK = "scipFreshSortedByOrigin";

/** Types can nest into far more text than it takes to tell them apart. */
const LONGEST_ORIGIN = 1000;

/** @type {[RegExp, string][]} */
const EDITS = [
  // In `[{ a: 1 }, { b: 2 }]` the second literal gets an optional `a`. The checker would reuse the
  // first such `a` that it ever made, in whichever file.
  [/undefinedProperties\.set\(prop\.escapedName, result\);/, ""],
  // After one body that is too long to follow, it would know the type of no variable in any file.
  [/flowAnalysisDisabled = true;/, ""],
  // Of two types with the same members, a union would keep the one that the checker met first.
  [
    /(const hasEmptyObject = hasObjectTypes [^]*?)(subtypeReductionCache\.set\(id, types\);)/,
    `types = ${HOOK}(types); $1 types.sort((a, b) => a.id - b.id); $2`,
  ],
  // So would a call of a union of functions, and a type argument that is inferred from a union.
  [/(getUnionSignatures\(map\()(type\.types)/g, `$1${HOOK}($2)`],
  [/(const sourceTypes = )(source\.types)/, `$1${HOOK}($2)`],
  [/(const sources = source\.flags & \d+ \/\* Union \*\/ \? )(source\.types)/, `$1${HOOK}($2)`],
];

/** @typedef {import("typescript").Type} Type */

/** @type {WeakMap<Type, string>} */
const origins = new WeakMap();

/** @param {string} source That of typescript.js. */
function withoutHistory(source) {
  return EDITS.reduce((text, [pattern, instead]) => text.replace(pattern, instead), source);
}

/** @param {Type[]} types */
function sortedByOrigin(types) {
  return types.toSorted((a, b) => (originOf(a) < originOf(b) ? -1 : +(originOf(a) > originOf(b))));
}

/**
 * Says where a type and its arguments are written.
 * @param {Type} type
 * @returns {string}
 */
function originOf(type) {
  let origin = origins.get(type);
  if (origin === undefined) {
    // A type with a node finds its own arguments only when asked, and may be among them.
    const { aliasTypeArguments, resolvedTypeArguments, mapper } = type;
    const mapped = mapper?.targets ?? (mapper?.target ? [mapper.target] : []);
    const given = aliasTypeArguments ?? (type.node ? mapped : (resolvedTypeArguments ?? mapped));
    const members = type.isUnionOrIntersection() ? type.types.map(originOf).sort() : [];
    const node = type.node ?? (type.aliasSymbol ?? type.getSymbol())?.declarations?.[0];
    const parts = [node && placeOf(node), ...given.map(originOf), ...members];
    origins.set(type, (origin = parts.join().slice(0, LONGEST_ORIGIN)));
  }
  return origin;
}

/**
 * Top-level statements go by their names, since an update takes no notice of their order.
 * @param {import("typescript").Node} node
 */
function placeOf(node) {
  const file = node.getSourceFile();
  let top = node;
  while (top !== file && top.parent !== file) top = top.parent;
  const name = (top.declarationList?.declarations[0] ?? top).symbol?.name ?? "";
  const [, ...installed] = file.fileName.split("/node_modules/");
  return `${installed.at(-1) ?? file.fileName} ${name} ${String(node.pos).padStart(10)}`;
}

module.exports = { HOOK, sortedByOrigin, withoutHistory };
