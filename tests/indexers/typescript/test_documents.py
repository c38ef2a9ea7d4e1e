"""Which files get a document, and with whose options."""

from tests.indexers.typescript.indexed import QUICK, Indexed, tsconfig

ADD = "export function add(a, b) { return a + b }\n"
USE = "import { add } from '@/add'\nadd(1, 2)\n"
ALIAS = {"@/*": ["./src/*"]}


def test_tests_and_scripts_outside_include_get_the_nearest_projects_options(folder):
    folder.write(
        {
            "tsconfig.json": {"files": [], "references": [{"path": "./tsconfig.app.json"}]},
            "tsconfig.app.json": tsconfig(["src"], paths=ALIAS),
            "tsconfig.e2e.json": tsconfig(["e2e"], paths={"@/*": ["./e2e/own/*"]}),
            "src/add.ts": ADD,
            "src/env.d.ts": "declare const VERSION: string",
            "src/empty.ts": "",
            "src/large.ts": f"/* {'x' * 1_100_000} */\n{USE}",
            "test/add.test.ts": USE + "VERSION",
            "scripts/release.mjs": USE,
            ".storybook/main.js": USE,
            "e2e/own/add.ts": ADD,
            "e2e/a.ts": USE,
        }
    )
    index = Indexed(folder)
    assert set(index.documents) == {name for name in folder.files if not name.endswith(".json")}
    for name in ("src/large.ts", "test/add.test.ts", "scripts/release.mjs", ".storybook/main.js"):
        assert index.lands(name, "add") == ["src/add.ts:1"]
    assert index.lands("test/add.test.ts", "VERSION") == ["src/env.d.ts:1"]
    assert index.lands("e2e/a.ts", "add") == ["e2e/own/add.ts:1"]
    assert index.gaps == []


def test_a_file_that_two_tsconfigs_include_has_one_document_from_the_nearest(folder):
    folder.write({"tsconfig.json": tsconfig(), "tool.ts": "import { one } from './a/src/use'\none"})
    for name in "ab":
        folder.write(
            {
                f"{name}/tsconfig.json": tsconfig(["src"], paths=ALIAS, target="es2099"),
                f"{name}/package.json": {"type": "module"},
                f"{name}/src/add.ts": ADD,
                f"{name}/src/use.ts": USE + "export const one = add",
                f"{name}/test/use.ts": USE,
            }
        )
    index = Indexed(folder)
    assert [len(copies) for copies in index.documents.values()] == [1] * 7
    for name in "ab":
        assert index.lands(f"{name}/src/use.ts", "add") == [f"{name}/src/add.ts:1"]
        assert index.lands(f"{name}/test/use.ts", "add") == [f"{name}/src/add.ts:1"]


def test_ignored_files_get_a_document_only_if_the_project_uses_them(folder):
    folder.write(
        {
            "package.json": {"name": "app", "imports": {"#gen/*": "./src/gen/*.ts"}},
            "tsconfig.json": {"compilerOptions": QUICK | {"outDir": "compiled"}},
            "src/en.json": {"hello": "Hello"},
            "src/a.ts": "import { call } from '#gen/api'\nimport en from './en.json'\n"
            "import '../big.min.js'\nimport { bundled } from '../dist/bundle.js'\n"
            "call(useCart(), en, bundled)",
            "big.min.js": ADD,
        }
    )
    stray = "declare function useCart(): 2"
    folder.write(
        {
            "src/gen/api.ts": "export * from './inner'",
            "src/gen/inner.ts": "export function call() {}",
            "src/gen/unused.ts": ADD,
            "src/gen/unused2.d.ts": "export declare const unused: 1",
            "auto-imports.d.ts": "export {}\ndeclare global { function useCart(): 1 }",
            "dist/bundle.js": "export const bundled = 1",
            "dist/stray.d.ts": stray,
            "compiled/stray.d.ts": stray,
            "worktrees/job/.git": "gitdir: elsewhere",
            "worktrees/job/stray.d.ts": stray,
        },
        ignored=True,
    )
    index = Indexed(folder)
    used = {"src/gen/api.ts", "src/gen/inner.ts", "auto-imports.d.ts", "src/en.json"}
    assert set(index.documents) == {"src/a.ts", *used}
    assert index.lands("src/a.ts", "call") == ["src/gen/inner.ts:1"]
    assert len(index.at("src/a.ts", "useCart")) == 1
    assert index.lands("src/a.ts", "useCart") == ["auto-imports.d.ts:2"]


def test_code_that_nests_too_deeply_for_the_compiler_costs_only_its_statement(folder):
    deep = f"export const sum = {' + '.join(['1'] * 20_000)}\n"
    folder.write({"tsconfig.json": tsconfig(), "a.ts": deep + "export const last = { size: 1 }"})
    folder.write({"b.ts": "import { last } from './a'\nlast.size"})
    index = Indexed(folder)
    assert index.lands("b.ts", "size") == ["a.ts:2"]
    [gap] = index.gaps
    assert (gap["cause"], gap["paths"]) == ("skipped", ["a.ts"])
    assert "a.ts:1" in gap["summary"]


def test_a_folder_named_like_a_pattern_and_files_with_a_bom_are_indexed(folder):
    root = "c++ (é"
    folder.write(
        {
            f"{root}/tsconfig.json": '\ufeff{\r\n// note\r\n"compilerOptions": {"lib": ["es5"]}}',
            f"{root}/é.ts": "\ufeff" + ADD.replace("\n", "\r\n"),
            f"{root}/b.ts": "import { add } from './é'\r\nadd(1, 2)\r\n",
        }
    )
    assert Indexed(folder, root).lands("b.ts", "add") == ["é.ts:1"]
