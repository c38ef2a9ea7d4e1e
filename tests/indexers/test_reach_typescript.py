"""What a JavaScript or TypeScript project depends on."""

import pytest

SIBLINGS = {
    "app/a.ts": "",
    "lib/package.json": {"name": "@x/lib", "dependencies": {"base": "file:../base"}},
    "lib/src/index.ts": "",
    "base/package.json": {"name": "base"},
    "other/package.json": {"name": "other", "dependencies": {"app": "file:../app"}},
    "other/src/index.ts": "",
}
SHARED_PATHS = {"compilerOptions": {"paths": {"@l/*": ["lib/src/*"], "@o/*": ["other/src/*"]}}}


def depends(**dependencies):
    return {"app/package.json": {"name": "app", "dependencies": dependencies}}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (depends(), ""),
        (depends(other="^1.0.0"), ""),
        (depends(lib="file:../lib"), "lib base"),
        (depends(lib="link:../lib"), "lib base"),
        (depends(lib="../lib"), "lib base"),
        (depends(lib="workspace:../lib"), "lib base"),
        (depends(**{"@x/lib": "workspace:*"}), "lib base"),
        (depends(renamed="workspace:@x/lib@^"), "lib base"),
        (depends(base="^1.0.0") | {"package.json": {"workspaces": ["*"]}}, "base"),
        (depends(base="*") | {"pnpm-workspace.yaml": "packages: ['*']"}, "base"),
        (depends(lib="file:../lib") | {"base/package.json": depends(a="../lib")}, "lib base"),
        ({"app/nested/package.json": {"devDependencies": {"b": "file:../../base"}}}, "base"),
        ({"app/fixtures/package.json": {"dependencies": {"b": "file:../../base"}}}, ""),
        ({"app/tsconfig.json": {"references": [{"path": "../lib"}]}}, "lib base"),
        ({"app/tsconfig.json": {"references": [{"path": "../base/build.json"}]}}, "base"),
        ({"app/tsconfig.json": {"include": ["src", "../lib/src/**/*.ts"]}}, "lib/src"),
        ({"app/tsconfig.json": {"compilerOptions": {"paths": {"l/*": ["../base/*"]}}}}, "base"),
        ({"app/a.ts": "import { a } from '../lib/src/index.js'"}, "lib/src"),
        ({"app/a.ts": "const a = require('../lib/src')"}, "lib/src"),
        (
            {
                "shared.json": SHARED_PATHS,
                "app/tsconfig.json": {"extends": "../shared.json"},
                "app/a.ts": 'import "@l/index"',
            },
            "lib/src",
        ),
        (
            {
                "app/tsconfig.json": {"compilerOptions": {"baseUrl": ".."}},
                "app/a.ts": 'export * from "lib/src"; import "react"',
            },
            "lib/src",
        ),
        (
            {
                "shared.json": {"include": ["${configDir}/src"]},
                "app/tsconfig.json": {"extends": "../shared"},
            },
            "",
        ),
        (
            {
                "shared.json": {"include": ["**/*"]},
                "app/tsconfig.json": {"extends": "../shared", "include": ["src"]},
            },
            "",
        ),
    ],
)
def test_folders(folder, files, expected):
    folder.write(SIBLINGS | files)
    reach = folder.reach("typescript")
    assert reach.folders == set(expected.split())
    assert not [path for path in reach.files if path.startswith("other/")]


def test_extends_is_followed_through_arrays_packages_and_comments(folder):
    commented = '\ufeff{ // "extends": "no"\n "a": "//", /* , */ "extends": ["../a", "@c/ts",], }'
    folder.write({"app/tsconfig.json": commented, "a.json": {"extends": "./deep/b.json"}})
    folder.write({"deep/b.json": '{"extends": ["../a.json", "./later.json"]}'.encode("utf-16")})
    package = {"tsconfig.json": {"extends": "./strict"}, "strict.json": {}}
    folder.write({f"node_modules/@c/ts/{k}": v for k, v in package.items()}, ignored=True)
    assert folder.reach("typescript").files >= {
        "a.json",
        "deep/b.json",
        "deep/later.json",
        "node_modules/@c/ts/tsconfig.json",
        "node_modules/@c/ts/strict.json",
        "app/node_modules/@c/ts/tsconfig.json",
    }


def test_extends_goes_through_a_packages_exports(folder):
    folder.write({"app/tsconfig.json": {"extends": "c/strict"}})
    manifest = {"exports": {"./strict": "./dist/s.json"}}
    folder.write({"node_modules/c/package.json": manifest}, ignored=True)
    assert "node_modules/c/dist/s.json" in folder.reach("typescript").files


def test_install_markers_count_before_they_exist_and_stop_at_the_top(folder):
    folder.write({"app/package.json": {}, "app/web/package.json": {}})
    marker = "node_modules/.package-lock.json"
    found = {path for path in folder.reach("typescript", top="..").files if path.endswith(marker)}
    assert found == {start + marker for start in ("app/web/", "app/", "", "../")}


def test_bun_installs_are_seen_in_the_packages_themselves(folder):
    folder.write(depends(zod="^3") | {"bun.lock": ""})
    assert "node_modules/zod/package.json" in folder.reach("typescript").files


def test_a_linked_package_counts_once_it_is_imported(folder):
    folder.write(SIBLINGS | {"app/a.ts": "import a from 'base/x'"})
    folder.link("node_modules/base", "base")
    folder.link("node_modules/other", "other")
    assert folder.reach("typescript").folders == {"base"}


def test_the_built_entry_point_of_a_dependency_is_an_input(folder):
    folder.write(depends(lib="file:../lib") | {"lib/package.json": {"main": "dist/index.js"}})
    assert "lib/dist/index.d.ts" in folder.reach("typescript").files


def test_files_imported_from_an_ancestor_bring_in_no_sibling(folder):
    folder.write(SIBLINGS | {"app/a.ts": "import '../s'; import './d.json'", "t.ts": ""})
    folder.write({"s.ts": "import './t'"})
    reach = folder.reach("typescript")
    assert reach.files >= {"s.ts", "t.ts", "app/d.json"}
    assert not reach.folders


def test_generated_modules_count_before_and_after_they_are_generated(folder):
    folder.write({"app/a.ts": "import './gen/db'; import '../shared/x'; import './a.css'"})
    folder.write({"app/gen/db/index.d.ts": "import './more'", "app/a.css": ""}, ignored=True)
    files = folder.reach("typescript").files
    assert files >= {"app/gen/db/index.d.ts", "app/gen/db/more.d.ts", "shared/x.ts"}
    assert not [path for path in files if "a.css" in path]


def test_a_projects_own_sources_are_not_configuration(folder):
    folder.write({"app/tsconfig.json": {"files": ["a.ts"]}, "app/a.ts": ""})
    assert "app/a.ts" not in folder.reach("typescript").files
