"""An update keeps the parts of a document that an edit cannot reach, and no others."""

import json
import os
import random

import pytest

from scip_fresh.indexers.typescript import RECIPE
from tests.indexers.typescript.indexed import tsconfig
from tests.support.navigation import differences_in_detail
from tests.support.updating import ForgetfulClient, Updating

STEPS = int(os.environ.get("UPDATE_STEPS", "150"))

KINDS = """
export class A { x = 1; a() {} }
export class B { x = 2; b() {} }
export declare function suite(title: string, body: () => void): void
export declare function each<T>(rows: T[], body: (row: T) => void): void
export declare function insist(value: unknown, message: () => string): asserts value
export declare function fail(title: string, body: () => void): never
"""
IMPORTS = "import { A, B, each, fail, insist, suite } from './kinds'\n"
# Each slot of the file takes one of these forms. Most change what a later slot means.
SLOTS = [
    [IMPORTS, IMPORTS.replace("A, B", "A as B, B as A"), IMPORTS + "\n\n"],
    ["import { lost } from 'missing'", "import { gone as lost } from 'missing'", "let lost = 1"],
    ["import { back } from './other'", "declare const back: B"],
    ["export const shown = new A()", "export const shown = new B()"],
    ["declare const one: A | B", "const one: A | B = new A()", "let one = null! as A | B"],
    [
        "",
        "if ('a' in one) throw 1",
        "insist(one instanceof A, () => 'no')",
        "if ('b' in one) fail('no', () => {})",
    ],
    ["one.x; back.x; lost", "  one.x; back.x; lost"],
    ["const list = []", "const list: A[] = []"],
    ["", "list.push(new A())", "list.push(new B())"],
    ["list[0].x"],
    ["interface Twice { x: 1 }", "/** Said once. */\ninterface Twice { x: 1 }", ""],
    ["const Twice = { x: 1 }", "/** @deprecated */\nconst Twice = { x: 1 }"],
    ["", "interface Twice { x: 1; y: 2 }"],
    ["function over(a: 1): A", "/** First. */\nfunction over(a: 1): A", ""],
    ["function over(a: 1 | 2) { return new B() }", "function over(a: 1 | 2) { return new A() }"],
    ["", "over.extra = new A()", "over.extra = new B()"],
    ["over(1).x; over.extra.x; Twice.x"],
    ["class Base { run() {} }", "class Base {\n/** Runs. */\nrun() {} }"],
    ["class Child extends Base {", "class Child<T = A> extends Base {", "class Child {"],
    ["run() { this.give().x }", "run() {\nconst it = this.give(); it.x }"],
    ["give() { return new A() }", "give() { return { x: 1 } }", "give(): B { return new B() }"],
    ["get size() { return 1 }", "/** Its size. */\nget size() { return 1 }"],
    ["set size(value) {} }"],
    ["const shape: { x: number } = { x: 1 }", "const shape = { x: 1 }", "const shape = [{ x: 1 }]"],
    ["suite('all', () => {", "each([new A()], (row) => {", "each([new B()], (row) => {"],
    ["", "const one = new B()", "const shape = { x: 2 }", "return"],
    ["let moving = null! as A | B\nmoving = new A()", "let moving = new B()"],
    ["suite('first', () => { one.x; moving.x; ({ x: 1 }).x })", ""],
    ["", "suite('second', () => { moving = new B() })", "suite('third', () => { ({ x: 2 }).x })"],
    ["suite('third', () => { row.x; shape.x; ({ x: 3 }).x; new Child().run() })"],
    ["})"],
    ["", "suite('all', () => { const one = new A()\nsuite('first', () => { one.x }) })"],
]


@pytest.fixture
def updating(tmp_path):
    files = {
        "tsconfig.json": json.dumps(tsconfig(strict=True, target="es2020")),
        "kinds.ts": KINDS,
        "other.ts": "import { shown } from './main'\nexport const back = shown",
        "main.ts": "\n".join(forms[0] for forms in SLOTS),
    }
    (tmp_path / "project").mkdir()
    for name, content in files.items():
        (tmp_path / "project" / name).write_text(content)
    with Updating(tmp_path / "project", RECIPE, tmp_path / "scratch") as started:
        yield started


def test_drawn_edits_give_the_document_that_is_made_whole(updating):
    draw, now = random.Random(STEPS), [forms[0] for forms in SLOTS]
    with Updating(updating.project, RECIPE, updating.scratch / "all", ForgetfulClient) as whole:
        for step in range(STEPS):
            slot = draw.choice([number for number, forms in enumerate(SLOTS) if forms[1:]])
            before = now[slot]
            now[slot] = draw.choice([form for form in SLOTS[slot] if form != before])
            edits = {"main.ts": ("\r\n" if step % 50 > 40 else "\n").join(now)}
            if step % 10 == 0:
                edits["kinds.ts"] = KINDS.replace("x = 1", draw.choice(["x = 1", "y = 1"]))
            updating.edit(edits)
            whole.update(["kinds.ts", "other.ts", "main.ts"])
            assert differences_in_detail(updating.index, whole.index) == [], (before, edits)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("main.ts", "suite('first'", "suite('new', () => { ({ x: 0 }).x })\nsuite('first'"),
        ("main.ts", "run() { this.give().x }", "run() {\nthis.size }"),
        ("kinds.ts", "body: () => void): never", "body: () => 1): never"),
    ],
    ids=["a new test", "a method's body", "an import that it does not use"],
)
def test_a_statement_that_an_edit_cannot_reach_is_not_indexed_again(updating, file, old, new):
    # Only the old index has this hover text, so it shows which parts were taken from there.
    marked = updating.index.read_bytes().replace(b"get size: number", b"get size: marked")
    updating.index.write_bytes(marked.replace(b"var shape: {", b"var kept!: {"))
    assert "main.ts" in updating.edit(
        {file: (updating.project / file).read_text().replace(old, new)}
    )
    assert b"get size: marked" in updating.index.read_bytes()
    assert b"var kept!: {" in updating.index.read_bytes()
