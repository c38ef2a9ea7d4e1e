"""An index's inputs are what its real indexer read, looked for and listed, and nothing else."""

import json
import os
import subprocess
import sys
import venv

import pytest

from tests.support.client import serving
from tests.support.differential import Link, project, put
from tests.support.repos import PYPROJECT, changes_of

OPTIONS = {"lib": ["es5"], "module": "esnext", "moduleResolution": "bundler"}
PACKAGE = {"name": "app", "version": "1.0.0"}
TYPESCRIPT = {
    ".gitignore": "node_modules\ndist/\ngen/\nauto.d.ts\n",
    "package.json": PACKAGE,
    "tsconfig.json": {"compilerOptions": OPTIONS},
}
USES_DB = TYPESCRIPT | {
    "src/a.ts": "import { db } from 'db'\ndb.post",
    "node_modules/db/package.json": {"name": "db", "version": "1.0.0"},
    "node_modules/db/index.d.ts": "export * from './more'",
    "node_modules/db/more.d.ts": "export const db: {}",
}
PYTHON = {".gitignore": "_version.py\n", "pyproject.toml": PYPROJECT}
ALIAS = {"paths": {"@/*": ["./src/*"]}, "resolveJsonModule": True}


def indexed(path, files):
    repo = project(path / "repo", files)
    assert "once more" not in repo.reindex().stderr
    return repo


def only_index(repo):
    report = repo.report()
    [(name, details)] = report["details"].items()
    return details, changes_of(report, name)


SEEN = {
    "JSON behind a referenced tsconfig's alias": (
        TYPESCRIPT
        | {
            "tsconfig.json": {"files": [], "references": [{"path": "./tsconfig.app.json"}]},
            "tsconfig.app.json": {"compilerOptions": OPTIONS | ALIAS, "include": ["src"]},
            "src/a.ts": "import en from '@/en.json'\nen.bye",
            "src/en.json": {"hello": 1},
        },
        {"src/en.json": {"bye": 1}},
        {"src/en.json": "modified"},
    ),
    "a manifest that is also imported": (
        TYPESCRIPT
        | {
            "tsconfig.json": {"compilerOptions": OPTIONS | ALIAS},
            "a.ts": "import own from './package.json'\nown.scripts",
        },
        {"package.json": PACKAGE | {"scripts": {}}},
        {"package.json": "modified config"},
    ),
    "a re-exported file of a package with no source": (
        USES_DB,
        {"node_modules/db/more.d.ts": "export const db: { post: 1 }"},
        {"node_modules/db": "modified dependency"},
    ),
    "an ignored module behind `imports`": (
        TYPESCRIPT
        | {
            "package.json": PACKAGE | {"imports": {"#gen/*": "./src/gen/*.ts"}},
            "src/a.ts": "import { api } from '#gen/api'\napi",
        },
        {"src/gen/api.ts": "export const api = 1"},
        {"src/gen/api.ts": "added"},
    ),
    "ignored global declarations": (
        TYPESCRIPT | {"src/a.ts": "useCart()"},
        {"auto.d.ts": "declare function useCart(): void"},
        {"auto.d.ts": "added"},
    ),
    "a link that is pointed at the same bytes elsewhere": (
        TYPESCRIPT
        | {f"node_modules/.store/{v}/node_modules/db/index.d.ts": "export let db: 1" for v in "12"}
        | {
            "src/a.ts": "import { db } from 'db'\ndb",
            "node_modules/db": Link(".store/1/node_modules/db"),
        },
        {"node_modules/db": Link(".store/2/node_modules/db")},
        {"node_modules/db": "modified dependency"},
    ),
    "a source that comes to be excluded": (
        TYPESCRIPT | {"a.ts": "export {}"},
        {"scip-fresh.toml": "[[index]]\nexclude = ['a.ts']"},
        {"a.ts": "deleted"},
    ),
    "a module above the project": (
        {
            "api/pyproject.toml": PYPROJECT,
            "api/main.py": "from ..common.util import *\nshared",
            "common/util.py": "",
        },
        {"common/util.py": "shared = 1"},
        {"common/util.py": "modified"},
    ),
    "an ignored module that is imported after a colon": (
        PYTHON | {"p/a.py": "try: from ._version import version\nexcept ImportError: pass"},
        {"p/_version.py": "version = 1"},
        {"p/_version.py": "added"},
    ),
}


@pytest.mark.parametrize(("files", "edits", "changes"), SEEN.values(), ids=SEEN)
def test_what_a_rebuild_would_see_makes_the_index_stale(tmp_path, files, edits, changes):
    repo = indexed(tmp_path, files)
    for name, content in edits.items():
        put(repo, name, content)
    details, found = only_index(repo)
    assert (details["state"], found) == ("stale", changes)


def test_building_a_sibling_changes_nothing_since_its_source_is_what_counts(tmp_path):
    files = {
        "package.json": {"workspaces": ["lib", "app"]},
        "lib/package.json": {"name": "lib", "version": "1.0.0", "types": "dist/index.d.ts"},
        "lib/tsconfig.json": {"compilerOptions": OPTIONS | {"outDir": "dist"}},
        "lib/index.ts": "export * from './util'",
        "lib/util.ts": "export const added = 1",
        "lib/dist/index.d.ts": "export * from './util'",
        "lib/dist/util.d.ts": "export {}",
        "app/a.ts": "import { added } from 'lib'\nadded",
        "node_modules/lib": Link("../lib"),
    }
    repo = indexed(tmp_path, TYPESCRIPT | files)
    before = (repo / "index.scip").read_bytes()
    repo.write("lib/dist/util.d.ts", "export const added: 1")
    repo.expect("fresh")
    repo.reindex("--force")
    assert (repo / "index.scip").read_bytes() == before


def test_a_package_installed_into_the_python_on_path_counts_only_if_imported(tmp_path, monkeypatch):
    venv.create(tmp_path / "system", symlinks=True)
    monkeypatch.setenv("PATH", str(tmp_path / "system/bin"), prepend=os.pathsep)
    repo = indexed(tmp_path, PYTHON | {"a.py": "import dep\ndep.f"})
    [site] = (tmp_path / "system").glob("lib/*/site-packages")
    (site / "unused.py").write_text("")
    repo.expect("fresh")
    (site / "dep").mkdir()
    (site / "dep/__init__.py").write_text("f = 1")
    assert "dependencies changed (dep)" in repo.expect("digest_mismatch")["summary"]


def test_what_typescript_never_uses_is_no_input(tmp_path):
    repo = indexed(tmp_path, USES_DB)
    bumped = {"scripts": {"test": "x"}, "devDependencies": {"prettier": "3"}}
    put(repo, "package.json", PACKAGE | bumped)
    for name in ("package-lock.json", "node_modules/.vite/a.json", "node_modules/other/index.d.ts"):
        put(repo, name, {})
    put(repo, "node_modules/db/README.md", "More")
    put(repo, "src/notes/todo.md", "")
    repo.git("worktree", "add", "worktrees/job")
    repo.expect("fresh")


def test_what_python_never_uses_is_no_input(repo):
    repo.write("pyproject.toml", PYPROJECT + "[tool.ruff]\nline-length = 80\n")
    repo.write("uv.lock", "")
    repo.write("docs/index.md", "")
    subprocess.run([sys.executable, "-m", "compileall", "-q", repo.path], check=True)
    repo.expect("fresh")


def test_a_command_gets_the_inputs_of_the_indexer_that_it_starts_and_its_script(tmp_path):
    script = 'scip-typescript index --output "$1"\n'
    config = '[[index]]\ncommand = ["sh", "index.sh", "{output}"]\ninputs = ["*.ts"]\n'
    repo = indexed(tmp_path, USES_DB | {"index.sh": script, "scip-fresh.toml": config})
    put(repo, "package.json", PACKAGE | {"scripts": {}})
    repo.expect("fresh")
    repo.write("index.sh", script + "\n")
    repo.write("node_modules/db/more.d.ts", "export const db: { post: 1 }")
    changes = {"index.sh": "modified config", "node_modules/db": "modified dependency"}
    repo.expect("digest_mismatch", changes)


def test_an_adopted_index_is_stale_over_anything_that_it_might_import(tmp_path):
    files = {f"app/{name}": content for name, content in TYPESCRIPT.items()}
    repo = indexed(tmp_path, files | {"app/a.ts": "export {}", "shared/en.json": {}})
    repo.run("stamp", code=0)
    repo.commit("README.md", "")
    repo.write(".vscode/settings.json", "{}")
    repo.expect("fresh", name="app/index.scip")
    repo.write("shared/en.json", json.dumps({"a": 1}))
    repo.write("shared/b.ts", "")
    changes = {"shared/en.json": "modified config", "shared/b.ts": "added"}
    repo.expect("digest_mismatch", changes, name="app/index.scip")


def test_the_first_package_of_a_scope_is_shown_by_its_own_name(tmp_path):
    repo = indexed(tmp_path, USES_DB | {"src/b.ts": "import 'late'"})
    repo.write("node_modules/@types/late/index.d.ts", "export {}")
    assert repo.expect("digest_mismatch")["summary"] == "dependencies changed (@types/late)"


async def test_the_server_sees_these_inputs_by_events_and_watches_no_other_package(tmp_path):
    unused = {f"node_modules/unused{n}/lib/index.js": "" for n in range(100)}
    repo = indexed(tmp_path, USES_DB | unused | {"src/b.ts": "import 'late'"})
    async with serving(repo.path) as client:
        descriptions = os.scandir(f"/proc/{client.process.pid}/fdinfo")
        watches = sum(open(each).read().count("inotify wd") for each in descriptions)  # noqa: SIM115
        assert 0 < watches < 80
        repo.write("node_modules/db/more.d.ts", "export const db: 1")
        await client.shows("digest_mismatch", {"node_modules/db": "modified dependency"})
        repo.write("node_modules/db/more.d.ts", USES_DB["node_modules/db/more.d.ts"])
        await client.shows("fresh")
        (repo / "gen/deep").mkdir(parents=True)
        (repo / "node_modules/late").mkdir()
        await client.check()
        repo.write("gen/deep/g.d.ts", "declare const g: 1")
        await client.shows("coverage_gap", {"gen/deep/g.d.ts": "added"})
        repo.write("node_modules/late/index.d.ts", "export {}")
        changes = {"gen/deep/g.d.ts": "added", "node_modules/late": "added dependency"}
        await client.shows("digest_mismatch", changes)


def test_what_says_which_distribution_owns_an_imported_module_is_an_input(tmp_path):
    site = ".venv/lib/python3.11/site-packages"
    files = {
        ".gitignore": ".venv",
        ".venv/pyvenv.cfg": "",
        f"{site}/dep.py": "",
        "a.py": "import dep",
    }
    repo = indexed(tmp_path, PYTHON | files)
    repo.write(f"{site}/dep-1.dist-info/METADATA", "Name: dep\nVersion: 1\n")
    repo.write(f"{site}/dep-1.dist-info/RECORD", "dep.py,,\n")
    repo.expect("digest_mismatch", {f"{site}/dep-1.dist-info": "added dependency"})
    repo.reindex()
    repo.write(f"{site}/dep-1.dist-info/RECORD", "")
    repo.expect("digest_mismatch", {f"{site}/dep-1.dist-info": "modified dependency"})
