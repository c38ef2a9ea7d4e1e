"""A checker that has served one program never answers for another from what it saw there."""

import json

import pytest

from scip_fresh.indexers.typescript import RECIPE
from tests.indexers.typescript.indexed import Indexed, tsconfig
from tests.support.updating import Updating

KINDS = "export class A { x = 1 }\nexport class B { x = 2 }"
PICKS = (
    "import { A, B } from './kinds'\nimport { Own } from './main'\n"
    "export declare function pick(own: Own): A\nexport declare function pick(other: unknown): B"
)
OWN = "import { pick } from './picks'\nexport class Own { private y = 1 }\npick(new Own()).x"
GLOBAL = "declare const given: import('./kinds').A"
RELAY = {"relay.ts": "export { given } from './given'"}
THROUGH_RELAY = "import { given } from './relay'\ngiven.x"
ADDS = "export {}\ndeclare module './main' { interface Open { added: 1 } }"
OPEN = "export interface Open {}\ndeclare const open: Open\nopen.added"


@pytest.mark.parametrize(
    ("files", "edits"),
    [
        ({"picks.ts": PICKS, "main.ts": OWN}, {"main.ts": OWN + " + 1"}),
        ({"given.ts": GLOBAL, "main.ts": "given.x"}, {"given.ts": GLOBAL.replace(".A", ".B")}),
        ({"given.ts": GLOBAL, "main.ts": "export {}; given.x"}, {"kinds.ts": "export class A {}"}),
        (RELAY | {"main.ts": THROUGH_RELAY}, {"given.ts": f"export {GLOBAL}"}),
        ({"adds.ts": ADDS, "main.ts": OPEN}, {"main.ts": OPEN + " + 1"}),
    ],
    ids=["a cycle", "a global", "behind a global", "a file that was missing", "an augmentation"],
)
def test_after_an_edit(tmp_path, files, edits):
    project = tmp_path / "project"
    project.mkdir()
    for name, text in {"tsconfig.json": json.dumps(tsconfig()), "kinds.ts": KINDS, **files}.items():
        (project / name).write_text(text)
    with Updating(project, RECIPE, tmp_path / "scratch") as updating:
        updating.edit({"main.ts": f"{files['main.ts']} - 1"})
        assert "main.ts" in updating.edit(edits)
        updating.assert_same_as_full()


def test_in_projects_that_share_a_file(folder):
    shared = "export const found = [given].pop()"
    user = "import { found } from '../shared/shared'\n"
    user += "declare function pick(it: object): { x: 1 }\n"
    user += "declare function pick(it: unknown): { x: 2 }\nfound.y; pick(found).x"
    files = {"shared/shared.ts": shared}
    for name, strict in {"a": False, "b": False, "c": True}.items():
        included = [".", "../b/given.d.ts"] if strict else ["."]
        files[f"{name}/tsconfig.json"] = tsconfig(included, strict=strict)
        files[f"{name}/user.ts"] = user
    folder.write(files | {f"{name}/given.d.ts": "declare const given: { y: 1 }" for name in "ab"})
    indexed = Indexed(folder)
    assert indexed.lands("a/user.ts", "y") == ["a/given.d.ts:1"]
    assert indexed.lands("b/user.ts", "y") == ["b/given.d.ts:1"]
    assert indexed.lands("b/user.ts", "x") == ["b/user.ts:2"]
    assert indexed.lands("c/user.ts", "x") == ["c/user.ts:3"]


def test_after_code_that_was_too_long_to_follow(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    start = "import { A, B } from './kinds'\ndeclare let one: A | B\ndeclare const on: 0 | 1\n"
    files = {"tsconfig.json": json.dumps(tsconfig()), "kinds.ts": KINDS, "main.ts": start}
    for name, text in files.items():
        (project / name).write_text(text)
    with Updating(project, RECIPE, tmp_path / "scratch") as updating:
        updating.edit({"main.ts": start + "{" + "if (on) {}\n" * 1100 + "one.x }"})
        updating.edit({"main.ts": start + "one.x"})
        updating.assert_same_as_full()
