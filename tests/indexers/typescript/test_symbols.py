"""Symbols agree between documents, and each that is used is defined."""

import re
from pathlib import Path

from scip_fresh.scip.audit.fit import mismatches
from tests.indexers.typescript.indexed import Indexed, tsconfig

SHAPES = """\
export const first = { size: 1 }
export const second = { size: 2 }
export type Either = { left: 1 } | { right: 2 }
export const api = { fetch() {} }
export const { picked } = { picked: 1 }
export function make() { class Made { constructor() {} inner = 1 }; return Made }
export const checked = { kept: 1 } satisfies { kept: number }
export const inferred = (<T>(value: T) => value)({ own: 1 })
export const View = (props: { title: string }) => null
export default function () {}
"""
USES = """\
import anonymous, * as shapes from '../a/shapes'
import * as barrel from '../a/barrel'
import { absent } from 'nowhere'
import old from '../a/old.cjs'
shapes.second.size; (null as shapes.Either as Extract<shapes.Either, { right: 2 }>).right
shapes.api.fetch(); shapes.picked; new (shapes.make())().inner; shapes.checked.kept
shapes.inferred.own; <shapes.View title="" />; anonymous(); barrel.renamed; barrel.all.first
absent(); old.assigned; new old.Thing().field; old.typed.noted
"""
OLD = """\
exports.assigned = function () {}
function Thing() { this.field = 1 }
exports.Thing = Thing
/** @typedef {object} Note
 * @property {number} noted */
/** @type {Note} */
exports.typed = JSON.parse('')
"""
FILES = {
    "package.json": {"name": "p", "version": "1.0.0"},
    "a/tsconfig.json": tsconfig(),
    "a/shapes.ts": SHAPES,
    "a/barrel.ts": "export { api as renamed } from './shapes'\nexport * as all from './shapes'",
    "a/old.cjs": OLD,
    "b/tsconfig.json": tsconfig(),
    "b/uses.tsx": USES,
}
LINES = {"size": 2, "right": 3, "fetch": 4, "picked": 5, "inner": 6, "kept": 7, "own": 8}


def test_what_has_no_unique_name_is_still_reached_from_another_tsconfig(folder):
    folder.write(FILES)
    index = Indexed(folder)
    for word, line in (LINES | {"title": 9, "anonymous": 10, "renamed": 4, "first": 1}).items():
        assert (word, index.lands("b/uses.tsx", word)) == (word, [f"a/shapes.ts:{line}"])
    for word, line in {"assigned": 1, "field": 2, "noted": 5}.items():
        assert (word, index.lands("b/uses.tsx", word)) == (word, [f"a/old.cjs:{line}"])
    assert index.lands("b/uses.tsx", "absent") == ["b/uses.tsx:3"]
    assert index.undefined() == set()
    for name, [document] in index.documents.items():
        assert list(mismatches(document, name, (folder.path / name).read_bytes())) == []


def test_a_generated_number_outlasts_edits_to_other_declarations(folder):
    folder.write(FILES)
    [before] = Indexed(folder).at("b/uses.tsx", "size")
    assert re.fullmatch(rb"scip-typescript npm p 1\.0\.0 a/`shapes\.ts`/size\d+:", before)
    folder.write({"a/shapes.ts": "const earlier = { size: 0 }\n" + SHAPES})
    assert Indexed(folder).at("b/uses.tsx", "size") == {before}


def test_an_installed_package_gives_its_comments_and_deprecations(folder):
    published = """\
export class Base {
  /** Runs {@link Base} once. */
  run(): void
}
/** @deprecated Use Base. */
export const old: 1
"""
    source = "import { Base, old } from 'dep'\nexport class Own extends Base { run() { old } }"
    folder.write({"tsconfig.json": tsconfig(), "a.ts": source})
    folder.write({"node_modules/dep/index.d.ts": published}, ignored=True)
    index = Indexed(folder)
    [run] = index.at("a.ts", "run")
    assert index.documents["a.ts"][0].documentation(run)[1] == "Runs {@link Base} once."
    assert b"Use Base." in Path(folder.output).read_bytes()


def test_a_property_that_one_literal_lacks_does_not_lead_to_an_earlier_files(folder):
    rows = "export const rows = [{ size: 1 }, { other: 2 }]\nrows[0].size"
    folder.write({"tsconfig.json": tsconfig(strict=True), "a.ts": rows, "b.ts": rows})
    index = Indexed(folder)
    assert [index.lands(name, "size") for name in ("a.ts", "b.ts")] == [["a.ts:1"], ["b.ts:1"]]


EQUAL_TYPES = """\
import { Left, Right } from './c'
declare const l: Left, r: Right, lists: Left[] | Right[]
declare function first<T>(all: T[]): T
"""
USES_OF_EQUAL_TYPES = [
    "[l, r][0].size",
    "(l ? [r] : [l])[0].size",
    "first(lists).size",
    "lists.map((each) => each.size)",
]


def test_which_of_two_equal_types_is_kept_does_not_depend_on_an_earlier_file(folder):
    uses = {f"b{number}.ts": EQUAL_TYPES + use for number, use in enumerate(USES_OF_EQUAL_TYPES)}
    types = "export interface Left { size: 1 }\nexport interface Right { size: 1 }"
    folder.write({"tsconfig.json": tsconfig(strict=True), "c.ts": types} | uses)

    def jumps_after(first):
        earlier = f"import {{ {first} }} from './c'\ndeclare const seen: {first}[]\n"
        folder.write({"a.ts": earlier + "seen.map(() => 1)"})
        index = Indexed(folder)
        return [index.lands(name, "size") for name in uses]

    jumps = jumps_after("Left")
    assert all(jumps)
    assert jumps_after("Right") == jumps
