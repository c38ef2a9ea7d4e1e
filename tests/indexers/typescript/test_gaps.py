"""What the index lacks is said, with the cause first."""

import pytest

from tests.indexers.typescript.indexed import Indexed, tsconfig


def test_a_broken_tsconfig_costs_only_its_own_files(folder):
    broken = {
        "generated": {"extends": "./.svelte-kit/tsconfig.json"},
        "shared": {"extends": "@acme/tsconfig/strict.json"},
        "typo": '{\n"compilerOptions": {"strictt": true}}',
    }
    folder.write({"package.json": {"devDependencies": {"@acme/tsconfig": "1"}}, "yarn.lock": ""})
    for name, config in (broken | {"sound": tsconfig()}).items():
        folder.write({f"{name}/tsconfig.json": config, f"{name}/a.ts": "export const a = 1"})
    index = Indexed(folder)
    assert set(index.documents) == {"sound/a.ts"}
    assert [(gap["cause"], gap["paths"]) for gap in index.gaps] == [
        ("project_failed", [f"{name}/a.ts"]) for name in broken
    ]
    generated, shared, typo = (gap["summary"] for gap in index.gaps)
    assert generated.startswith(
        "generated was skipped: its tsconfig extends .svelte-kit/tsconfig.json, which is missing"
    )
    assert shared.startswith("dependencies are not installed: run `yarn install`")
    assert "typo/tsconfig.json:2: Unknown compiler option 'strictt'" in typo


@pytest.mark.parametrize(
    ("marker", "advice"),
    [
        ("README.md", "dependencies are not installed: run `npm install`"),
        ("pnpm-lock.yaml", "dependencies are not installed: run `pnpm install`"),
        (".pnp.cjs", "scip-typescript cannot read Yarn Plug'n'Play's packages: set `nodeLinker"),
    ],
)
def test_imported_packages_that_are_not_installed_are_named(folder, marker, advice):
    wanted = dict.fromkeys(["absent", "untyped", "unused", "@types/node"], "1")
    folder.write(
        {
            marker: "",
            "package.json": {"dependencies": wanted},
            "tsconfig.json": tsconfig(),
            "a.ts": "import 'absent/part'\nimport 'node:fs'",
            "b.ts": "import 'untyped/style.css'\nimport 'virtual:undeclared'",
        }
    )
    folder.write({"node_modules/untyped/style.css": ""}, ignored=True)
    [gap] = Indexed(folder).gaps
    assert (gap["cause"], gap["paths"]) == ("dependencies_missing", ["a.ts"])
    assert gap["summary"].startswith(advice)
    assert "references to @types/node, absent lead nowhere" in gap["summary"]


def test_components_are_counted_as_unsupported(folder):
    names = ["web/A.vue", "web/B.svelte", "web/fixtures/C.vue", "other/D.astro", "web/a.ts"]
    folder.write(dict.fromkeys(names, ""))
    [gap] = folder.plan("typescript", "web").gaps
    assert (gap.cause, gap.paths) == ("unsupported", ("A.vue", "B.svelte"))
    assert gap.summary == "scip-typescript cannot read .svelte or .vue files, so 2 have no document"


def test_the_stock_program_stands_by_with_every_tsconfig(folder):
    folder.write({"package.json": {}, "tool.js": "export const a = 1"})
    for name in ("client", "server"):
        folder.write({f"{name}/tsconfig.json": tsconfig(), f"{name}/a.ts": "export const a = 1"})
    stock = folder.plan("typescript").fallback()
    folder.plan = lambda *_: stock
    assert set(folder.index("typescript")) == {"tool.js", "client/a.ts", "server/a.ts"}
