"""An edit to what no other file can see reaches none, even under another tsconfig."""

import json
import os
import random
import shutil

import pytest

from scip_fresh.indexers.typescript import RECIPE
from tests.indexers.typescript.indexed import tsconfig
from tests.support.navigation import hover_differences, navigation_differences
from tests.support.updating import ForgetfulClient, Updating

STEPS = int(os.environ.get("UPDATE_STEPS", "120"))

FIXED = {
    "lib/tsconfig.json": json.dumps(tsconfig(strict=True, target="es2020")),
    "app/tsconfig.json": json.dumps(tsconfig(strict=True, target="es2020")),
    "app/env.d.ts": "declare function leave(): never",
    "lib/log.ts": "export declare function log(...all: unknown[]): void\n"
    "export declare function insist(value: unknown): asserts value\n"
    "export declare function stop(): never",
    "app/user.ts": """
import { Shop, Box, pick } from '../lib/shop'
import { peeked } from './peek'
import { Heir } from './heir'
import { A, B } from '../lib/kinds'
declare function fit(value: Shop): A
declare function fit(value: unknown): B
declare function wide(value: Box<A | B>): A
declare function wide(value: unknown): B
class Branch extends Shop { extra = 1 }
fit({ sell: () => new A() }).x; fit(new Branch()).x; wide(new Box<A>()).x
new Shop().sell().x; peeked.x; new Heir().got().x; fit(new Heir()).x
const picked = pick(null!); picked.value.x; picked.list[0].x
""",
}
IMPORTS = "import { A, B } from './kinds'\nimport { insist, log, stop } from './log'"
# Each slot of a file takes one of these forms.
SLOTS = {
    "lib/kinds.ts": [
        ["export class A { x = 1; a() {} }", "export class A { a() {}\nx = '' }"],
        ["export class B { x = 2; b() {} }"],
    ],
    "lib/shop.ts": [
        [IMPORTS + "\nexport class Shop {"],
        ["private stock = new A()", "private stock = new B()", "protected stock?: A", ""],
        ["", "#till = new B()", "private count() { return 1 }", "static #made = 0"],
        [
            "protected fetch() { return new A() }",
            "protected fetch() { return new B() }",
            "/** @deprecated */\nprotected fetch() { return helper() }",
            "private fetch() { return helper() }\nprotected deeper = this.fetch()",
            "fetch() { return new B() }",
            "",
        ],
        ["", "private onEach = (shop: this) => {}", "private onEach = (shop: Shop) => {}"],
        ["sell() { return new A() }", "sell() { return this.stock }"],
        ["}\nexport class Box<T> {"],
        ["", "private take = (item: T) => {}", "private take = (item: A) => {}", "#kept?: T"],
        ["}\nexport function pick(given: A | B) {\nlet value = given\nconst list = []"],
        ["", "log(value)", "insist(value instanceof A)", "value = new B()"],
        ["", "const note = { value }; log(note)", "const later = () => { value = new A() }"],
        ["", "if ('a' in value) log()", "if ('a' in value) stop()", "if ('a' in value) leave()"],
        ["", "list.push(new A())", "const size = list.push(new B())", "list[0] = new B()"],
        ["", "try { log() } catch { log(1) }", "for (const each of [1]) { value = new A() }"],
        ["", "const made = (() => { value = new B() })()"],
        ["return { value, list } }"],
        ["const helper = () => new A()", "const helper = () => new B()"],
    ],
    "app/heir.ts": [
        ["import { Shop } from '../lib/shop'\nexport class Heir extends Shop {"],
        [
            "got() { return this.fetch() }",
            "got() { return super.fetch() }",
            "got() { return this.deeper }",
            "declare got: typeof this.fetch",
            "got() { return { ...this.fetch() } }",
        ],
        ["", "use() { this.fetch().x }", "protected fetch() { return { x: 1 } }"],
        ["}"],
    ],
    "lib/far.ts": [
        ["import { Heir } from '../app/heir'\nimport { Shop } from './shop'"],
        ["new Heir().got().x", "class Near extends Shop { it = this.fetch() }\nnew Near().it.x"],
    ],
    "app/peek.ts": [
        ["import { Shop } from '../lib/shop'"],
        [
            "export const peeked = new Shop().sell()",
            "export const peeked = new Shop()['stock']",
            "export const peeked = new (class extends Shop { it = this.stock })().it",
            "const key = 'stock'\nexport const peeked = new Shop()[key]",
        ],
    ],
}
FIRST = {name: "\n".join(forms[0] for forms in slots) for name, slots in SLOTS.items()}


@pytest.fixture
def updating(tmp_path):
    for name, content in (FIXED | FIRST).items():
        (tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "project" / name).write_text(content)
    with Updating(tmp_path / "project", RECIPE, tmp_path / "scratch") as started:
        yield started


def test_drawn_edits_give_the_documents_of_a_full_run(updating):
    draw = random.Random(STEPS)
    now = {name: [forms[0] for forms in slots] for name, slots in SLOTS.items()}
    places = [(n, i) for n, slots in SLOTS.items() for i, forms in enumerate(slots) if forms[1:]]
    sources = [name for name in FIXED | FIRST if name.endswith(".ts")]
    with Updating(updating.project, RECIPE, updating.scratch / "all", ForgetfulClient) as whole:
        for step in range(STEPS):
            chosen = draw.sample(places, draw.choice([1, 1, 2]))
            for name, slot in chosen:
                now[name][slot] = draw.choice(SLOTS[name][slot])
            updating.edit({name: "\n".join(now[name]) for name, _ in chosen}, cold=step % 60 == 9)
            whole.update(sources)
            assert navigation_differences(updating.index, whole.index) == [], (step, chosen)
            assert hover_differences(updating.index, whole.index) == [], (step, chosen)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("private stock = new A()", "private stock = new B()"),
        ("sell()", "protected restock(amount: number) { this.stock = new A() }\nsell()"),
        ("sell()", "#till = new B()\nsell()"),
        ("return {", "const note = [value]\nif (note.length) log(note)\nreturn {"),
    ],
    ids=["a private type", "a new protected method", "a new # field", "a line of logging"],
)
def test_an_edit_that_others_cannot_see_costs_one_document(updating, old, new):
    edited = FIRST["lib/shop.ts"].replace(old, new)
    assert updating.edit({"lib/shop.ts": edited}) == {"lib/shop.ts"}


def test_a_protected_member_reaches_the_subclasses_that_use_it_and_no_other_user(updating):
    updating.edit({"app/heir.ts": FIRST["app/heir.ts"].replace("got()", "got(): unknown")})
    edited = FIRST["lib/shop.ts"].replace("fetch() { return new A", "fetch() { return new B")
    assert updating.edit({"lib/shop.ts": edited}) == {"lib/shop.ts", "app/heir.ts"}
    assert navigation_differences(updating.index, updating.full()) == []


@pytest.mark.parametrize("name", ["stock", "#stock"])
def test_a_protected_member_passes_on_the_type_of_another(updating, name):
    shop = FIRST["lib/shop.ts"].replace("sell()", f"protected deeper = this.{name}\nsell()")
    shop = shop.replace("private stock", name if "#" in name else "private stock")
    heir = FIRST["app/heir.ts"].replace("fetch()", "deeper")
    updating.edit({"lib/shop.ts": shop, "app/heir.ts": heir})
    assert "app/user.ts" in updating.edit({"lib/shop.ts": shop.replace("k = new A", "k = new B")})
    assert navigation_differences(updating.index, updating.full()) == []


def test_a_public_member_moves_a_jump_in_a_file_that_never_names_it(updating):
    kinds = FIRST["lib/kinds.ts"]
    user = "import { A, B } from './kinds'\ndeclare function take(it: A): A\n"
    user += "declare function take(it: unknown): B\ntake({ x: 1, a() {} }).x"
    updating.edit({"lib/take.ts": user})
    before = shutil.copy(updating.index, updating.scratch / "before.scip")
    updating.edit({"lib/kinds.ts": kinds.replace("a() {}", "a() {} added() {}")})
    assert any("lib/take.ts" in each for each in navigation_differences(before, updating.index))
    assert navigation_differences(updating.index, updating.full()) == []


def test_a_private_member_counts_from_when_another_file_names_it(updating):
    updating.edit({"app/peek.ts": FIRST["app/peek.ts"].replace(".sell()", "['stock']")})
    without = FIRST["lib/shop.ts"].replace("private stock = new A()", "private other = 1")
    assert "app/peek.ts" in updating.edit({"lib/shop.ts": without})
    assert navigation_differences(updating.index, updating.full()) == []
