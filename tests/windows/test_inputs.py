"""What the indexers read and look for is noticed on Windows, and named as the disk spells it."""

import pytest

from tests.support.repos import PYPROJECT, changes_of
from tests.windows.wine import WindowsRepo

TYPESCRIPT = {
    "package.json": '{"name": "app", "version": "1.0.0"}',
    "tsconfig.json": '{"compilerOptions": {"types": [], "lib": ["es5"]}, "include": ["Src"]}',
    ".gitignore": "node_modules/\nGen/\n",
    "Src/Cart.ts": "export const size = 1;\n",
    "Src/Main.ts": 'import { size } from "./cart";\nimport "db";\nimport "../Gen/api";\n',
    "node_modules/db/package.json": '{"name": "db", "version": "1.0.0"}',
    "node_modules/db/index.d.ts": "export const get: number;\n",
}
PYTHON = {
    "pyproject.toml": PYPROJECT,
    ".gitignore": "Version.py\n",
    "Shop/__init__.py": "",
    "Shop/Cart.py": "size = 1\n",
    "Shop/Main.py": "from .Cart import size\nfrom .Version import version\n",
}


@pytest.mark.parametrize(
    ("files", "written", "expected"),
    [
        (
            TYPESCRIPT,
            ["Src/Cart.ts", "Gen/api.ts", "node_modules/db/index.d.ts"],
            {"Src/Cart.ts", "Gen/api.ts", "node_modules/db"},
        ),
        (PYTHON, ["Shop/Cart.py", "Shop/Version.py"], {"Shop/Cart.py", "Shop/Version.py"}),
    ],
    ids=["typescript", "python"],
)
def test_each_changed_input_is_listed_once(folder, files, written, expected):
    repo = WindowsRepo.create(folder / "App", files)
    repo.reindex()
    for name in written:
        repo.write(name, "// New.\n" if name.endswith(".ts") else "# New.\n")
    assert changes_of(repo.report(code=1)).keys() == expected
