"""Whenever `check` says fresh, a forced rebuild gives the same bytes. The indexers are real."""

import sys

import pytest

from tests.support.differential import Link, hold_fresh_against_rebuilds

pytestmark = pytest.mark.timeout(7200)

OPTIONS = {"lib": ["es5"], "module": "esnext", "moduleResolution": "bundler"}
ALIASED = OPTIONS | {"paths": {"@/*": ["./src/*"]}, "resolveJsonModule": True}
APP = {"name": "app", "version": "1.0.0", "imports": {"#gen/*": "./src/gen/*.ts"}}
LIB = {"name": "lib", "version": "1.0.0", "types": "dist/index.d.ts"}
DB = {"name": "db", "version": "1.0.0"}
IGNORED = "node_modules\ndist/\ngen/\nauto.d.ts\ncoverage/\n"
MAIN = """import en from '@/en.json'
import { api } from '#gen/api'
import { db } from 'db'
import { util, extra } from 'lib'
import { shared } from './linked/shared'
import { near } from './near'
import { late } from 'late'
export const all = [en.hello, api, db.post, util, extra, shared, near, late, useCart(), ambient]
"""
TYPESCRIPT = {
    ".gitignore": [IGNORED, IGNORED + "scripts/\n", IGNORED.replace("gen/\n", "")],
    "scip-fresh.toml": [None, "[[index]]\nexclude = ['scripts/']\n"],
    "README.md": ["One", "Two"],
    "package.json": [
        {"workspaces": ["packages/*"]},
        {"workspaces": ["packages/*"], "scripts": {"test": "x"}},
        {"workspaces": ["packages/*"], "name": "top", "version": "2.0.0"},
        {},
    ],
    "package-lock.json": [None, {}, {"lockfileVersion": 3}],
    "tsconfig.base.json": [{"compilerOptions": {}}, {"compilerOptions": {"types": []}}],
    "scripts/tool.ts": ["export const tool = 1", "export const tool = 2, more = 3", None],
    "packages/app/package.json": [APP, APP | {"version": "1.1.0"}, APP | {"imports": {}}, None],
    "packages/app/tsconfig.json": [{"files": [], "references": [{"path": "tsconfig.app.json"}]}],
    "packages/app/tsconfig.app.json": [
        {"extends": "../../tsconfig.base.json", "compilerOptions": ALIASED},
        {"compilerOptions": ALIASED, "include": ["src"]},
        {"compilerOptions": OPTIONS},
    ],
    "packages/app/src/main.ts": [MAIN, "// Moved.\n" + MAIN, MAIN.replace("db.post", "db.user")],
    "packages/app/src/en.json": [{"hello": 1}, {"bye": 1}, {"hello": "text"}, None],
    "packages/app/src/gen/api.ts": [None, "export const api = 1", "export const other = 1"],
    "packages/app/src/near.ts": [None, "export const near = 1", Link("../../../one/near.txt")],
    "packages/app/src/near/index.ts": ["export const near = 2", None],
    "packages/app/src/linked": [Link("../../../one"), Link("../../../two"), None],
    "packages/app/auto.d.ts": [None, "declare function useCart(): 1", "declare let useCart: any"],
    "packages/app/types/gen/more.d.ts": [None, "declare const ambient: 2"],
    "packages/app/coverage/report.js": [None, "var report"],
    "packages/app/fixtures/a.ts": [None, "declare const ambient: 3", "export {}"],
    "packages/app/node_modules/db/index.d.ts": [None, "export const db: { user: 1 }"],
    "packages/lib/package.json": [LIB, LIB | {"name": "renamed"}, LIB | {"license": "MIT"}],
    "packages/lib/tsconfig.json": [{"compilerOptions": OPTIONS | {"outDir": "dist"}}, None],
    "packages/lib/src/index.ts": ["export * from './util'", "export const extra = 1", None],
    "packages/lib/src/util.ts": ["export const util = 1", "export const util = 1, extra = 2"],
    "packages/lib/dist/index.d.ts": [None, "export * from './util'"],
    "packages/lib/dist/util.d.ts": [None, "export const util: 1", "export const extra: 2"],
    "one/shared.ts": ["export const shared = 1", "\nexport const shared = 1"],
    "one/near.txt": ["export const near = 3", "export const far = 3"],
    "two/shared.ts": ["export const shared = 1"],
    "node_modules/lib": [Link("../packages/lib"), None],
    "node_modules/db/package.json": [DB, DB | {"version": "2.0.0"}, DB | {"types": "o.d.ts"}],
    "node_modules/db/index.d.ts": ["export const db: {}", "export const db: { post: 1 }", None],
    "node_modules/db/o.d.ts": ["export const db: { post: 2 }", None],
    "node_modules/late/index.d.ts": [None, "export const late: 1"],
    "node_modules/unused/index.d.ts": [None, "export const unused: 1"],
    "node_modules/@types/globals/index.d.ts": [None, "declare const ambient: 1"],
    "node_modules/.cache/x.json": [None, {}],
}

SITE = f".venv/lib/python3.{sys.version_info.minor}/site-packages"
PROJECT = "[project]\nname = 'app'\nversion = '1.0'\n"
APP_MAIN = """import dep, late, space.inner
from lib import util
from shared import thing
from edited import tool
from .near import near
from ..common.util import *
try: from ._version import version
except ImportError: pass
print(dep.post, late.x, space.inner.y, util, thing, tool, near, common, version)
"""
PYTHON = {
    ".gitignore": [".venv\n_version.py\nbuild/\n", ".venv\nbuild/\nscripts/\n"],
    "scip-fresh.toml": [None, "[[index]]\nexclude = ['scripts/']\n"],
    "README.md": ["One", "Two"],
    "pyproject.toml": [
        PROJECT,
        PROJECT + "[tool.ruff]\nline-length = 1\n",
        PROJECT.replace("1.0", "1.1"),
        PROJECT + "[tool.pyright]\nextraPaths = ['vendor']\n",
    ],
    "pyrightconfig.json": [None, {"extraPaths": ["vendor"]}, {"stubPath": "stubs"}],
    "uv.lock": [None, "1", "2"],
    "requirements.txt": [None, "dep", "dep>=2"],
    "app/main.py": [APP_MAIN, "# Moved.\n" + APP_MAIN, APP_MAIN.replace("dep.post", "dep.user")],
    "app/__init__.py": ["", None],
    "app/_version.py": [None, "version = 1", "other = 1"],
    "app/near.py": [None, "near = 1", Link("../notes/near.txt")],
    "app/near.pyi": [None, "near: int"],
    "app/near/__init__.py": [None, "near = 2"],
    "notes/near.txt": ["near = 3", "far = 3"],
    "common/util.py": ["common = 1", "\ncommon = 2", "other = 1", None],
    "scripts/tool.py": ["tool = 1", "tool = 2", None],
    "build/lib/app/main.py": [None, "stale = 1"],
    "build/edited/edited.py": ["tool = 1", "tool = ''"],
    "vendor/shared.py": ["thing = 1", "thing = ''", None],
    "shared.py": [None, "thing = 2"],
    "stubs/late.pyi": [None, "x: str"],
    "typings/dep/__init__.pyi": [None, "post: bytes"],
    "libs/lib/pyproject.toml": ["[project]\nname = 'lib'\nversion = '3'", None],
    "libs/lib/src/lib/__init__.py": ["util = 1", "def util(): ...", None],
    ".pytest_cache/x.py": [None, ""],
    ".venv/pyvenv.cfg": [f"version = {sys.version.split()[0]}\n", None],
    ".venv/bin/python": [Link(sys._base_executable)],
    ".venv/bin/python3": [Link(sys._base_executable)],
    f"{SITE}/dep/__init__.py": ["user = 1", "post = 1", None],
    f"{SITE}/dep/__init__.pyi": [None, "post: str"],
    f"{SITE}/dep-1.0.dist-info/METADATA": [
        "Name: dep\nVersion: 1.0\n",
        "Name: dep\nVersion: 1.1\n",
        None,
    ],
    f"{SITE}/dep-1.0.dist-info/RECORD": ["dep/__init__.py,,\n", "", None],
    f"{SITE}/late.py": [None, "x = 1"],
    f"{SITE}/late-2.dist-info/METADATA": [None, "Name: late\nVersion: 2\n"],
    f"{SITE}/space/inner.py": [None, "y = 1"],
    f"{SITE}/unused/__init__.py": [None, "z = 1"],
    f"{SITE}/edited.pth": [None, "../../../../build/edited\n", "../../../../vendor\n"],
}


@pytest.mark.parametrize("versions", [TYPESCRIPT, PYTHON], ids=["typescript", "python"])
def test_a_fresh_index_is_what_a_rebuild_gives(tmp_path, versions):
    tally = hold_fresh_against_rebuilds(tmp_path / "repo", versions, changes=15)
    assert tally["fresh"] and tally["stale"]
