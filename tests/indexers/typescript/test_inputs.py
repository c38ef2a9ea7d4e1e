"""The index goes stale over what the adapter used, and over nothing else."""

import json
import re

from tests.indexers.typescript.indexed import tsconfig
from tests.support.repos import Repo


def repo_of(tmp_path, files):
    texts = {
        name: each if isinstance(each, str) else json.dumps(each) for name, each in files.items()
    }
    return Repo.create(tmp_path / "repo", texts)


def test_each_file_that_would_change_the_index_makes_it_stale(tmp_path):
    repo = repo_of(
        tmp_path,
        {
            ".gitignore": "gen/\nauto-imports.d.ts\nnode_modules/\n",
            "package.json": {"name": "app", "imports": {"#gen/*": "./src/gen/*.ts"}},
            "tsconfig.json": {"files": [], "references": [{"path": "./tsconfig.app.json"}]},
            "tsconfig.app.json": tsconfig(paths={"@/*": ["./src/*"]}),
            "src/en.json": {"hello": "Hello"},
            "src/a.ts": "import '@/en.json'\nimport '#gen/api'\nimport 'db'\nimport 'later'",
        },
    )
    repo.write("node_modules/db/index.d.ts", "export {}")
    repo.reindex()
    changes = {
        "src/en.json": "{}",
        "src/gen/api.ts": "export {}",
        "auto-imports.d.ts": "declare function useCart(): 1",
        "types/gen/globals.d.ts": "declare const generated: 1",
        "node_modules/db/index.d.ts": "export const post: 1",
        "node_modules/later/index.d.ts": "export {}",
        "src/tsconfig.json": "{}",
    }
    for name, content in changes.items():
        repo.write(name, content)
    listed = repo.report(code=1)["details"]["scip"]["changes"]
    shown = {re.sub(r"(node_modules/\w+).*", r"\1", name) for name in changes}
    assert {change["path"] for change in listed} == shown


def test_a_build_and_what_the_index_does_not_use_leave_it_fresh(tmp_path):
    app = {"name": "app", "dependencies": {"lib": "*", "absent": "1"}}
    repo = repo_of(
        tmp_path,
        {
            ".gitignore": "dist/\ncompiled/\nscratch.ts\n",
            "package.json": {"workspaces": ["lib", "app"]},
            "lib/package.json": {"name": "lib", "types": "dist/index.d.ts"},
            "lib/tsconfig.json": tsconfig(),
            "lib/src/index.ts": "export const value = 1",
            "app/package.json": app,
            "app/tsconfig.json": tsconfig(outDir="compiled"),
            "app/a.ts": "import { value } from 'lib'\nimport 'absent'",
        },
    )
    repo.reindex()
    for name in ("lib/dist/index.d.ts", "app/compiled/a.d.ts", "app/scratch.ts", "app/data.json"):
        repo.write(name, "")
    repo.write("package-lock.json", "{}")
    newer = {"dependencies": {"lib": "*", "absent": "2"}, "scripts": {"test": "true"}}
    repo.write("app/package.json", json.dumps(app | newer))
    [gap] = repo.expect("fresh")["coverage"]["gaps"]
    assert gap["cause"] == "dependencies_missing"
