"""One project holds every way to define a name and to reach it, and is indexed once."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.indexers.folder import Folder
from tests.indexers.python.projects import dangling, distribution, environment, indexed, pyproject

THINGS = """\
from collections import namedtuple
LIMIT = 3
Point = namedtuple("Point", ["across", "down"])
_ = str
def first() -> "Later": ...
class Later:
    "Comes after its first use."
    class Inner:
        def act(self): ...
    def one(self):
        def helper(): ...
        self.size = 1
        Later.shared = 2
    def two(self):
        def helper(): ...
try:
    from missing import either
except ImportError:
    def either(): ...
def configure():
    global state
    state = 1
square = lambda side: side * side
type Pair = tuple[int, int]
def same[Item](one: Item): ...
"""
USER = """\
import os.path
import shop.deep.leaf
import dep
from shop import things, starred
from shop.things import LIMIT, Pair, Later as Renamed, Point, _, either, state
from .deep import leaf as foliage
class Child(Renamed.Inner):
    def act(self): ...
def run(type, id):
    print(LIMIT, Renamed().size, Renamed.shared, things.first, starred, _, either, state)
    shop.deep.leaf.grow(), foliage, Point(1, 2).across, __name__, os.path.join, dep.fetch
    return [each for each in type]
"""
FILES = {
    "pyproject.toml": pyproject(
        "shop",
        "[dependency-groups]",
        'all = ["build", {include-group = "lint"}]',
        "[tool.pyright]",
        'include = ["src"]',
        'exclude = ["scripts"]',
        'extraPaths = ["helpers"]',
    ),
    "src/shop/__init__.py": "from .stars import *\n",
    "src/shop/stars.py": "other = 0\nstarred = 1\n",
    "src/shop/things.py": THINGS,
    "src/shop/user.py": USER,
    "src/shop/deep/__init__.py": "",
    "src/shop/deep/leaf.py": "def grow(): ...\n",
    "src/shop/types.py": "class Kind: ...\n",
    "src/shop/fast.py": "def go(): ...\n",
    "src/shop/fast.pyi": "def go() -> int: ...\n",
    "src/shop/built.py": "try: from ._version import version\nexcept ImportError: pass\n",
    "src/tax.py": "def levy(): ...\n",
    "helpers/aid.py": "def assist(): ...\n",
    "scripts/my-script.py": "from aid import assist\nfrom src.tax import levy\nimport beside\n",
    "scripts/beside.py": "import sys\nif sys.version_info < (3,):\n  class Old:\n    x: int\n",
    "tests/test_shop.py": "from tax import levy\nfrom shop.types import Kind\n"
    "from shop.fast import go",
    ".hidden/tool.py": "\ufeffcafé = 1\r\nprint(café)\r\n",
}
IGNORED = {
    "src/shop/_version.py": "from ._build import number as version\n",
    "src/shop/_build.py": "number = 1\n",
    "build/lib/shop/things.py": THINGS,
    **environment(),
    **distribution("the-dep", "2.0", {"dep/__init__.py": 'def fetch():\n  "Gets it."\n'}),
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("shop").resolve())
    folder.write(FILES)
    folder.write(IGNORED, ignored=True)
    index = indexed(folder)
    index.folder = folder
    return index


def test_each_source_and_each_ignored_file_in_use_has_one_document(shop):
    sources = {name for name in FILES if name.endswith((".py", ".pyi"))}
    assert set(shop.documents) == sources | {"src/shop/_version.py", "src/shop/_build.py"}
    assert {len(copies) for copies in shop.documents.values()} == {1}
    assert shop.gaps == []


def test_no_reference_into_the_project_leads_nowhere(shop):
    assert dangling(shop) == set()


@pytest.mark.parametrize(
    ("name", "word", "places"),
    [
        ("src/shop/user.py", "LIMIT", ["src/shop/things.py:2"]),
        ("src/shop/user.py", "Renamed", ["src/shop/things.py:6"]),
        ("src/shop/user.py", "size", ["src/shop/things.py:12"]),
        ("src/shop/user.py", "shared", ["src/shop/things.py:13"]),
        ("src/shop/user.py", "things", ["src/shop/things.py:1"]),
        ("src/shop/user.py", "starred", ["src/shop/stars.py:2"]),
        ("src/shop/user.py", "_", ["src/shop/things.py:4"]),
        ("src/shop/user.py", "state", ["src/shop/things.py:22"]),
        ("src/shop/user.py", "shop", ["src/shop/__init__.py:1"]),
        ("src/shop/user.py", "leaf", ["src/shop/deep/leaf.py:1"]),
        ("src/shop/user.py", "grow", ["src/shop/deep/leaf.py:1"]),
        ("src/shop/user.py", "foliage", ["src/shop/deep/leaf.py:1"]),
        ("src/shop/user.py", "across", ["src/shop/things.py:3"]),
        ("src/shop/user.py", "type", ["src/shop/user.py:9"]),
        ("src/shop/things.py", "helper", ["src/shop/things.py:15"]),
        ("src/shop/things.py", "side", ["src/shop/things.py:23"]),
        ("src/shop/user.py", "Pair", ["src/shop/things.py:24"]),
        ("src/shop/things.py", "same", ["src/shop/things.py:25"]),
        ("src/shop/built.py", "version", ["src/shop/_build.py:1"]),
        ("scripts/my-script.py", "assist", ["helpers/aid.py:1"]),
        ("scripts/my-script.py", "src", ["src/tax.py:1"]),
        ("scripts/my-script.py", "levy", ["src/tax.py:1"]),
        ("scripts/my-script.py", "beside", ["scripts/beside.py:1"]),
        ("tests/test_shop.py", "levy", ["src/tax.py:1"]),
        ("tests/test_shop.py", "Kind", ["src/shop/types.py:1"]),
        ("tests/test_shop.py", "go", ["src/shop/fast.py:1", "src/shop/fast.pyi:1"]),
        (".hidden/tool.py", "café", [".hidden/tool.py:1"]),
    ],
)
def test_a_jump_lands_on_the_definition(shop, name, word, places):
    assert shop.lands(name, word) == places


@pytest.mark.parametrize(
    ("word", "symbol"),
    [
        ("LIMIT", "shop 1.0 `shop.things`/LIMIT."),
        ("fetch", "the-dep 2.0 dep/fetch()."),
        ("print", "python-stdlib 3.11 builtins/print()."),
    ],
)
def test_a_symbol_names_its_package_and_its_module(shop, word, symbol):
    assert shop.at("src/shop/user.py", word) == {f"scip-python python {symbol}".encode()}


def test_hover_text_is_kept_for_a_class_used_early_and_for_an_installed_function(shop):
    content = Path(shop.folder.output).read_bytes()
    assert b"Comes after its first use." in content
    assert b"Gets it." in content


def test_a_second_run_gives_the_same_bytes_and_writes_nothing_in_the_project(shop):
    first = Path(shop.folder.output).read_bytes()
    indexed(shop.folder)
    assert Path(shop.folder.output).read_bytes() == first
    found = {p.relative_to(shop.path).as_posix() for p in shop.path.rglob("*") if p.is_file()}
    assert {name for name in found if not name.startswith(".scip-fresh/")} == {*FILES, *IGNORED}


def test_scip_lint_finds_nothing(shop):
    scip = shutil.which("scip")
    if not scip:
        pytest.skip("needs the scip command line, which has no package to install")
    done = subprocess.run([scip, "lint", shop.folder.output], capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_a_file_that_breaks_the_visitor_is_a_gap_and_the_rest_is_indexed(folder):
    folder.write(
        {"deep.py": "if a: pass\n" + "elif a: pass\n" * 20000, "fine.py": "y = 1\nprint(y)\n"}
    )
    index = indexed(folder)
    assert [(gap["cause"], gap["paths"]) for gap in index.gaps] == [("skipped", ["deep.py"])]
    assert index.lands("fine.py", "y") == ["fine.py:1"]
