"""Each shape of project, indexed by the real tool."""

import shutil

import pytest

ADD = "export function add(a, b) { return a + b }\n"
USE_LIB = "import { add } from 'lib'\nadd(1, 2)\n"


def test_plain_javascript_leaves_nothing_behind(folder):
    folder.write(
        {
            "web/package.json": {"name": "web", "version": "1.0.0"},
            "web/add.js": ADD,
            "web/view.jsx": "import { add } from './add'\nexport const v = <p>{add(ambient)}</p>",
            "web/old.cjs": "const { add } = require('./add')\nadd(1, 2)",
            "web/sub/jsconfig.json": {"compilerOptions": {"paths": {"~/*": ["../*"]}}},
            "web/sub/a.js": "import { add } from '~/add'\nadd(1, 2)",
        }
    )
    types = "web/node_modules/@types/a/index.d.ts"
    folder.write({"web/dist/add.js": ADD, types: "declare const ambient: 1"}, ignored=True)
    before = set((folder.path / "web").rglob("*"))
    index = folder.index("typescript", "web")
    assert set(index) == {"add.js", "view.jsx", "old.cjs", "sub/a.js"}
    assert all("scip-typescript npm web 1.0.0 `add.js`/add()." in found for found in index.values())
    assert any(symbol.endswith("ambient.") for symbol in index["view.jsx"])
    assert set((folder.path / "web").rglob("*")) == before


def test_nested_tsconfigs_under_a_bare_package_are_all_indexed(folder):
    folder.write({"package.json": {}, "tool.js": ADD})
    for name in ("client", "server", "test/fixtures"):
        folder.write({f"{name}/tsconfig.json": {}, f"{name}/add.ts": ADD})
    assert set(folder.index("typescript")) == {"tool.js", "client/add.ts", "server/add.ts"}


@pytest.mark.parametrize(
    ("install", "spec"),
    [
        ("pnpm install --offline", "workspace:*"),
        ("yarn install --offline", "1.0.0"),
        ("npm install --offline --no-audit", "*"),
    ],
)
def test_workspaces_are_connected_under_each_package_manager(folder, install, spec):
    uses_lib = {"version": "1.0.0", "dependencies": {"lib": spec}}
    folder.write(
        {
            "package.json": {"private": True, "workspaces": ["packages/*"]},
            "pnpm-workspace.yaml": "packages: ['packages/*']",
            "tsconfig.json": {"files": []},
            "packages/lib/package.json": {"name": "lib", "version": "1.0.0", "main": "add.ts"},
            "packages/lib/tsconfig.json": {},
            "packages/lib/add.ts": ADD,
            "packages/app/package.json": {"name": "app", **uses_lib},
            "packages/app/tsconfig.json": {},
            "packages/app/a.ts": USE_LIB,
            "packages/plain/package.json": {"name": "plain", **uses_lib},
            "packages/plain/a.js": USE_LIB,
        }
    )
    manager, *arguments = install.split()
    folder.run(shutil.which(manager) or manager, *arguments)
    index = folder.index("typescript")
    assert set(index) == {"packages/lib/add.ts", "packages/app/a.ts", "packages/plain/a.js"}
    assert all("scip-typescript npm lib 1.0.0 `add.ts`/add()." in found for found in index.values())


def test_python_with_no_marker_and_no_git_is_indexed(folder):
    folder.write({"a.py": "def f(): ...\n", "b.py": "from a import f\nf()\n"})
    index = folder.index("python")
    assert set(index) == {"a.py", "b.py"}
    assert "scip-python python . 0.0.0 a/f()." in index["a.py"] & index["b.py"]


def test_python_in_a_src_folder_that_is_not_installed_is_connected(folder):
    folder.write({"requirements.txt": "", "src/p/__init__.py": "", "src/p/a.py": "def f(): ..."})
    folder.write({"tests/t.py": "from p.a import f\nf()\n"})
    folder.run("git", "init")
    index = folder.index("python")
    assert "scip-python python . 0.0.0 `p.a`/f()." in index["src/p/a.py"] & index["tests/t.py"]
