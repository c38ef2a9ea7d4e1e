"""A reference to another member of the workspace lands in its source."""

from pathlib import Path

import pytest

from tests.indexers.typescript.indexed import Indexed, tsconfig

CONDITIONS = {"types": "./dist/types/index.d.ts", "import": "./dist/esm/index.mjs"}
# Each member's manifest, how the app asks for it, what it imports, and where its source is.
MEMBERS = {
    "typed": ({"types": "dist/index.d.ts"}, "workspace:*", "", "src/index.ts"),
    "@scope/exports": ({"exports": {".": CONDITIONS}}, "^1.0.0", "", "src/index.ts"),
    "subpath": ({"exports": {"./*": "./build/*.js"}}, "*", "/deep/x", "src/deep/x.tsx"),
    "deep": ({"main": "lib/index.js"}, "workspace:^", "/lib/x", "src/x.ts"),
    "bundled": ({"main": "dist/bundled.cjs.js"}, "file:../bundled", "", "src/index.ts"),
    "declared": ({"main": "compiled/entry.js"}, "link:../declared", "", "code/entry.ts"),
    "flat": ({"types": "index.d.ts"}, "1.0.0", "", "src/index.ts"),
    "plain": ({"main": "main.js"}, None, "", "main.js"),
}
BUILT = [
    "typed/dist/index.d.ts",
    "@scope/exports/dist/types/index.d.ts",
    "subpath/build/deep/x.d.ts",
    "deep/lib/x.d.ts",
    "bundled/dist/bundled.cjs.d.ts",
    "declared/compiled/entry.d.ts",
    "flat/index.d.ts",
]


def test_members_are_connected_and_neither_a_build_nor_an_install_changes_the_index(folder):
    folder.write({"package.json": {"workspaces": ["*", "@scope/*"]}})
    wanted, uses = {"renamed": "file:../typed", "config": "workspace:*"}, []
    for number, (name, (manifest, spec, subpath, source)) in enumerate(MEMBERS.items()):
        folder.write({f"{name}/package.json": {"name": name, "version": "1.0.0"} | manifest})
        folder.write({f"{name}/{source}": f"export const value{number} = 1"})
        folder.write({f"{name}/tsconfig.json": tsconfig()})
        wanted |= {name: spec} if spec else {}
        uses.append(f"import {{ value{number} }} from '{name}{subpath}'\nvalue{number}\n")
    folder.write(
        {
            "declared/tsconfig.json": tsconfig(["code"], outDir="compiled"),
            "typed/tsconfig.json": tsconfig(["src"], paths={"@/*": ["./src/*"]}),
            "typed/src/index.ts": "export const value0 = 1\nexport * from '@/util'",
            "typed/src/util.ts": "export const inner = 1",
            "config/package.json": {"name": "config"},
            "config/base.json": tsconfig(moduleResolution="node10", types=["config/globals"]),
            "config/globals.d.ts": "declare const shared: 1",
            "app/package.json": {"name": "app", "dependencies": wanted},
            "app/tsconfig.json": {"extends": "config/base.json"},
            "app/a.ts": "".join(uses) + "import { inner } from 'renamed'\ninner",
            "app/b.ts": "import { value0 } from '../typed/dist'\nvalue0; shared",
        }
    )
    index = Indexed(folder)
    for number, (name, (*_, source)) in enumerate(MEMBERS.items()):
        assert index.lands("app/a.ts", f"value{number}") == [f"{name}/{source}:1"]
    assert index.lands("app/a.ts", "inner") == ["typed/src/util.ts:1"]
    assert index.lands("app/b.ts", "value0") == ["typed/src/index.ts:1"]
    assert index.lands("app/b.ts", "shared") == ["config/globals.d.ts:1"]
    assert index.gaps == []

    before = Path(folder.output).read_bytes()
    folder.write(dict.fromkeys(BUILT, "export declare const outdated: 1"), ignored=True)
    for name in (*MEMBERS, "config"):
        folder.link(f"node_modules/{name}", name)
    folder.index("typescript")
    assert Path(folder.output).read_bytes() == before


def test_a_published_package_is_not_taken_for_a_member_of_the_same_name(folder):
    wanted = {"newer": "^2.0.0", "copied": "^1.0.0"}
    folder.write({"package.json": {"dependencies": wanted}, "tsconfig.json": tsconfig()})
    for name in wanted:
        folder.write({f"{name}/package.json": {"name": name, "version": "1.0.0"}})
        folder.write({f"{name}/index.ts": f"export const {name}Value = 1"})
        folder.write({f"{name}.ts": f"import {{ {name}Value }} from '{name}'\n{name}Value"})
    published = {
        "node_modules/copied/package.json": {"name": "copied", "version": "1.2.0"},
        "node_modules/copied/index.d.ts": "export const copiedValue: 1",
    }
    folder.write(published, ignored=True)
    index = Indexed(folder)
    assert index.lands("newer.ts", "newerValue") == ["newer.ts:1"]
    symbol = b"scip-typescript npm copied 1.2.0 `index.d.ts`/copiedValue."
    assert index.at("copied.ts", "copiedValue") == {symbol}


@pytest.mark.parametrize(
    ("marker", "wanted"), [("README.md", "file:../lib"), ("pnpm-workspace.yaml", "workspace:*")]
)
def test_a_package_beside_the_project_is_named_as_its_own_index_names_it(folder, marker, wanted):
    folder.write({marker: ""})
    folder.write(
        {
            "lib/package.json": {"name": "lib", "version": "1.0.0", "types": "dist/index.d.ts"},
            "lib/tsconfig.json": tsconfig(),
            "lib/src/index.ts": "export const value = { size: 1 }",
            "app/package.json": {"name": "app", "dependencies": {"lib": wanted}},
            "app/tsconfig.json": tsconfig(),
            "app/a.ts": "import { value } from 'lib'\nvalue.size",
        }
    )
    app, lib = Indexed(folder, "app"), Indexed(folder, "lib")
    assert set(app.documents) == {"a.ts"}
    assert app.at("a.ts", "size") == lib.at("src/index.ts", "size") != set()
