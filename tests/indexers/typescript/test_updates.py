"""An update gives the documents of a full run, and makes few of them again."""

import json
import os
import random

import pytest

from scip_fresh.indexers.typescript import RECIPE
from tests.indexers.typescript.indexed import tsconfig
from tests.support.navigation import differences_in_detail
from tests.support.updating import ForgetfulClient, Updating

SEEDS = int(os.environ.get("UPDATE_SEEDS", "1"))
STEPS = int(os.environ.get("UPDATE_STEPS", "60"))

FIXED = {
    "package.json": {"name": "top", "workspaces": ["lib", "app"]},
    "lib/package.json": {"name": "lib", "version": "1.0.0", "types": "dist/index.d.ts"},
    "lib/tsconfig.json": tsconfig(["src"], strict=True, target="es2020"),
    "app/package.json": {"name": "app", "dependencies": {"lib": "workspace:*"}},
    "app/tsconfig.json": tsconfig(["src"], strict=True, paths={"@/*": ["./src/*"]}),
    "node_modules/plugin/package.json": {"name": "plugin", "version": "1.0.0"},
    "node_modules/plugin/index.d.ts": "export {}; declare global { const plugged: { x: 1 } }",
    "lib/src/kinds.ts": "export class A { x = 1; a() {} }\nexport class B { x = 2; b() {} }",
    "app/src/inferred.ts": "import { made } from 'lib'\nexport const passed = () => made()",
    "app/src/far.ts": "import { passed } from '@/inferred'\npassed().x",
    "app/src/namespace.ts": "import * as lib from 'lib'\nlib.inner.shape.x; lib.extra.x",
    "app/src/whole.ts": "import * as lib from 'lib'\nconst all = lib; all.narrowed.x; all.extra",
    "app/src/child.ts": "import { Base } from 'lib'\nexport class Child extends Base { run() {} }",
    "app/src/grandchild.ts": "import { Child } from './child'\n"
    "class Last extends Child { run() { this.field.x } }\nnew Last().added",
    "app/src/globals.ts": "export const seen = everywhere.x + plugged.x + upstream.x",
    "app/src/moved.ts": "import { where } from './place'\nexport const there = where",
    "app/src/view.tsx": "import { View } from './component'\n<View title='' />; View.extra.x",
    "app/src/typed.ts": "export const typed = null! as import('lib').Shape",
    "app/test/typed.test.ts": "import { typed } from '@/typed'\ntyped.x; everywhere.x",
    "app/test/place.test.ts": "import { there } from '@/moved'\nthere.x",
    "app/test/new.test.ts": "import { born } from 'newborn'\nborn",
    "solo/tsconfig.json": tsconfig(strict=True, target="es2020"),
    "solo/relay.ts": "import { get } from './get'\nexport const relay = (v?: 1) => [get(v)]",
    "solo/end.ts": "import { relay } from './relay'\nimport { is } from './get'\n"
    "let [one] = relay(); one.x; one.inner.x\ndeclare const some: unknown\nif (is(some)) some.x",
    "tools/jsconfig.json": tsconfig(types=None, typeRoots=["../types"]),
    "types/tsconfig.json": tsconfig(),
    "tools/middle.js": "const old = require('./old')\nmodule.exports = { got: old.give() }",
    "tools/last.js": "require('./middle').got.x; new (require('./old').Thing)().field.x",
    "tools/noted.mjs": "/** @type {import('./notes.mjs').Note} */\nexport let note\nnote.x",
    "tools/page.js": "shared.x; listed.x",
}
KINDS = "import { A, B } from './kinds'\n"
OLD_KINDS = "const { A, B } = require('lib/src/kinds')\n"
STARS = "export * from './made'\nexport * from './base'\nexport * from './flow'\n"
SOLO = "import { A, B, hide, make } from './kinds'\n"
SOLO_KINDS = (
    "export class A { x = 1; inner = new B() }\nexport class B { x = 2 }\n"
    "export declare function make(): A\n"
    "class Hidden { x = 3 }\nexport const hide = () => new Hidden()"
)
# The forms that each file takes. None stands for no file.
FORMS = {
    "lib/src/made.ts": [
        KINDS + "export function made() { return new A() }",
        KINDS + "export function made() { return new B() }",
        KINDS + "export function made(): A { return new A() }",
        KINDS + "/** @deprecated Use another. */\nexport function made(): A { return new A() }",
        KINDS + "const hidden = () => new B()\nexport const made = hidden",
        "import { B as A } from './kinds'\nexport function made() { return new A() }",
        "export function made() { return { x: 1 } }\nexport const extra = { x: 1 }",
        "const made = () => { const no = { x: 0 }; return { x: 1 } }\nexport { made }",
        None,
    ],
    "lib/src/index.ts": [
        STARS + "export * as inner from './shapes'\nexport type { Shape } from './shapes'",
        STARS + "import * as inner from './other'\nexport { inner }\nexport * from './shapes'",
        STARS + "export * from './other'\nexport * from './index'",
        STARS + "export { shape as extra, made } from './other'\nimport './augment'",
    ],
    "lib/src/shapes.ts": [
        "export interface Shape { x: 1 }\nexport declare const shape: Shape",
        "export type Shape = { x: 1 } | { x: 2 }\nexport const shape = { x: 1 }",
        "export interface Shape {\n/** @deprecated */ x: 1 }\nexport const shape: Shape = { x: 1 }",
        "import { A } from './kinds'\nexport type Shape = A\nexport const shape = new A()",
    ],
    "lib/src/other.ts": [
        "export const shape = { x: 1 }, made = () => shape",
        "export const { shape, extra } = { shape: { x: 1 }, extra: { x: 2 } }",
        "import 'plugin'\nexport * from './shapes'",
        "const script = 1",
        None,
    ],
    "lib/src/base.ts": [
        KINDS + "export class Base { field = new A(); run() {} }",
        KINDS + "export class Base { field = new A();\n/** Runs. */\nrun() {} }",
        KINDS + "export class Base { field; constructor() { this.field = new B() } }",
        KINDS + "export class Base { field; constructor() { this.field = new A() } }",
        KINDS + "export class Base extends B { field: B = new B(); added = 1 }",
    ],
    "lib/src/flow.ts": [
        KINDS + "const one: A | B = new A()\nexport const narrowed = one",
        KINDS + "const one: A | B = new B()\nexport const narrowed = one",
        KINDS + "declare const one: A | B\nif ('a' in one) throw 1\nexport const narrowed = one",
        KINDS + "declare const one: A | B\nif ('b' in one) throw 1\nexport const narrowed = one",
    ],
    "lib/src/augment.ts": [
        None,
        "export {}\ndeclare module './base' { interface Base { added: 1 } }",
        KINDS + "declare global { const upstream: A }",
        KINDS + "declare global { const upstream: B }",
    ],
    "solo/kinds.ts": [
        SOLO_KINDS,
        SOLO_KINDS.replace("inner = new B()", "inner = new A()"),
        SOLO_KINDS.replace("make(): A", "make(): B"),
        SOLO_KINDS.replace("class Hidden { x", "class Hidden { inner!: A; x"),
    ],
    "solo/get.ts": [
        SOLO + "export function get(v?: 1) { const a = new A(); return a }",
        SOLO + "export function get(v?: 1) { const a = new B(); return a }",
        SOLO + "export function get(v?: 1) { const a = make(); return a }",
        SOLO + "export const get = (v?: 1) => hide()",
        SOLO + "export const get = (v?: 1) => (v ? new A() : 'text')",
        SOLO + "export const get = (v?: 1) => (v ? new A() : ('text' as const))",
        SOLO + "class A2 { x = 1 }\nexport const get = (v?: 1) => new A2()",
        SOLO + "class A2 { inner = new B() }\nexport const get = (v?: 1) => new A2()",
        SOLO + "export function get(v?: 1) { class A { x = 1 }; return new A() }",
        SOLO + "export const get = () => 1, is = (v: unknown) => v instanceof A",
        SOLO + "export const get = () => 1, is = (v: unknown) => v instanceof B",
    ],
    "app/src/using.ts": [None, "import { relay } from '../../solo/relay'\nrelay()[0].x"],
    "app/src/env.d.ts": [
        None,
        "declare const everywhere: { x: 1 }",
        "declare const everywhere: import('lib').Shape",
        "declare const everywhere: { x: 1 }\nexport {}",
    ],
    "app/src/setup.ts": [None, "import 'plugin'", "export {}"],
    "app/src/place.ts": [None, "export const where = { x: 1 }"],
    "app/src/place/index.ts": ["export const where = { x: 2 }", None],
    "app/src/component.tsx": [
        "export function View(props: { title: string }) { return <p>{props.title}</p> }",
        "export function View(props: { title?: 1 }) { return null }\nView.extra = { x: 1 }",
        "export const View = (props: { title: string }) => <p />\nif (1) { View.extra = { x: 1 } }",
    ],
    "tools/old.js": [
        OLD_KINDS + "exports.give = () => new A()",
        OLD_KINDS + "module.exports = { give() { return new B() } }",
        OLD_KINDS + "/** @returns {A} */\nexports.give = function () { return null }",
        OLD_KINDS + "function Thing() { this.field = new A() }\nexports.Thing = Thing",
        OLD_KINDS + "function Thing() { this.field = new B() }\nexports.Thing = Thing",
        None,
    ],
    "tools/notes.mjs": [
        "/** @typedef {{ x: 1 }} Note */\nexport {}",
        "export {}\n/** @typedef {import('lib').Shape} Note */",
        "/** @import { Shape } from 'lib' */\n/** @typedef {Shape} Note */\nexport const a = 1",
        "export {}",
    ],
    "types/one/index.d.ts": [None, "declare const listed: { x: 1 }", "declare const listed: 1"],
    "tools/shared.js": [None, "var shared = { x: 1 }", "var shared = {}\nshared.x = 1"],
}


@pytest.fixture
def updating(tmp_path):
    first = {name: forms[0] for name, forms in FORMS.items() if forms[0]}
    for name, content in (FIXED | first).items():
        path = tmp_path / "project" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
    with Updating(tmp_path / "project", RECIPE, tmp_path / "scratch") as started:
        yield started


@pytest.mark.parametrize("seed", range(SEEDS))
def test_drawn_edits_give_the_documents_of_a_full_run(updating, seed):
    draw = random.Random(seed)
    now = {name: forms[0] for name, forms in FORMS.items()}
    sources = [name for name in FIXED | FORMS if not name.endswith(".json")]
    # A full run at each step would be slow, so a second session makes every document again.
    with Updating(
        updating.project, RECIPE, updating.scratch / "all", ForgetfulClient
    ) as everything:
        for step in range(STEPS):
            names = draw.sample(sorted(FORMS), draw.choice([1, 1, 1, 2]))
            edits = {n: draw.choice([form for form in FORMS[n] if form != now[n]]) for n in names}
            before = {name: now[name] for name in names}
            now |= edits
            updating.edit(edits, cold=step % 20 == 9)
            everything.update(name for name in sources if "node_modules" not in name)
            assert differences_in_detail(updating.index, everything.index) == [], (
                step,
                before,
                edits,
            )
    assert differences_in_detail(updating.index, updating.full()) == []


def test_an_edit_reaches_only_the_documents_that_can_see_it(updating):
    made, component = "lib/src/made.ts", "app/src/component.tsx"
    annotated = FORMS[made][2]
    updating.edit({made: annotated})
    hidden = annotated.replace("{ return", "{ const other = { x: 1 }; return")
    assert updating.edit({made: f"\n\n{hidden}".replace("export", "/** Makes. */ export")}) == {
        made
    }
    assert updating.edit({component: FORMS[component][0].replace("</p>", "!</p>")}) == {component}
    assert updating.edit({"app/test/more.test.ts": "import '@/far'"}) == {"app/test/more.test.ts"}
    wider = {made, "lib/src/index.ts", "app/src/whole.ts"}
    assert updating.edit({made: annotated + "\nexport const unused = 1"}) == wider
    users = {"app/src/inferred.ts", "app/src/far.ts"}
    assert updating.edit({made: FORMS[made][1]}) == wider | users
    assert differences_in_detail(updating.index, updating.full()) == []


def test_a_change_of_layout_reaches_no_other_document(updating):
    shapes, made = "lib/src/shapes.ts", "lib/src/made.ts"
    updating.edit({shapes: "export type Shape = { x: 1, y(a: 1): 2 } | { x: 2 }"})
    spread = "export type Shape =\n | { x: 1; // One.\n y(\n a: 1,\n): 2; }\n | /* Two. */ {x:2};"
    assert updating.edit({shapes: spread}) == {shapes}
    assert len(updating.edit({shapes: spread.replace("x:2", "x?:2")})) > 1
    overloaded = KINDS + "export function made(): A\nexport function made() { return new A() }"
    updating.edit({made: overloaded})
    assert updating.edit({made: overloaded.replace("new A", "new B")}) == {made}
    assert differences_in_detail(updating.index, updating.full()) == []


def test_a_body_reaches_others_only_if_its_inferred_result_changes(updating):
    get, forms = "solo/get.ts", FORMS["solo/get.ts"]
    assert updating.edit({get: forms[2]}) == {get}
    assert updating.edit({get: forms[1]}) == {get, "solo/relay.ts", "solo/end.ts"}
    assert differences_in_detail(updating.index, updating.full()) == []


def test_a_project_that_infers_another_result_from_a_borrowed_body_is_reached(updating):
    plain = SOLO + "export function get(v?: 1) { return v ? new A() : null }"
    loose = json.dumps(tsconfig(strict=False))
    (updating.project / "solo/tsconfig.json").write_text(loose)
    borrower = "import { get } from '../../solo/get'\nexport const got = get()"
    updating.edit({"solo/get.ts": plain, "app/src/using.ts": borrower}, cold=True)
    assert "app/src/using.ts" in updating.edit({"solo/get.ts": plain.replace("null", "new A()")})


def test_a_new_member_is_found_by_the_imports_that_waited_for_it(updating):
    member = {"born/package.json": '{"name": "newborn"}', "born/index.ts": "export const born = 1"}
    assert "app/test/new.test.ts" in updating.edit(member, cold=True)
    assert differences_in_detail(updating.index, updating.full()) == []
