"""What makes a Python index stale, through the real command line."""

import shutil

import pytest

from tests.indexers.python.projects import SITE, distribution, environment, pyproject
from tests.support.repos import Repo

MANIFEST = pyproject("app", 'dependencies = ["dep>=1"]', "[tool.pyright]", "strict = []")
FILES = {
    ".gitignore": ".*/\n__pycache__/\nbuild/\nsandbox/\n",
    "pyproject.toml": MANIFEST,
    "app/__init__.py": "",
    "app/main.py": "from app import *\nfrom dep import *\nimport absent\n",
    "tools/run.py": "",
    **environment(".other"),
    **distribution("dep", "1", {"dep/__init__.py": "f = 1\n"}, f".other/{SITE}"),
    **distribution("idle", "1", {"idle.py": ""}, f".other/{SITE}"),
}


@pytest.fixture(scope="module")
def _indexed_app(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("app"), FILES)
    repo.reindex()
    return repo


@pytest.fixture
def app(tmp_path, _indexed_app):
    return Repo(shutil.copytree(_indexed_app.path, tmp_path / "app"))


def test_what_no_document_rests_on_leaves_the_index_fresh(app):
    site = f".other/{SITE}"
    manifest = MANIFEST.replace(">=1", ">=0.5").replace("[]", '["app"]') + "[tool.ruff]\nfix = true"
    edits = {
        "pyproject.toml": manifest,
        ".pytest_cache/README.md": "",
        "app/__pycache__/main.cpython-311.pyc": "",
        "build/lib/app/main.py": "",
        f"{site}/dep/__pycache__/__init__.cpython-311.pyc": "",
        f"{site}/idle.py": "changed = 1",
        **distribution("unused", "1", {"unused/__init__.py": ""}, site),
    }
    for name, text in edits.items():
        app.write(name, text)
    shutil.rmtree(app / site / "idle-1.dist-info")
    app.expect("fresh")


@pytest.mark.parametrize(
    "edits",
    [
        {f".other/{SITE}/dep/__init__.py": "g = 1\n"},
        {f".other/{SITE}/dep-1.dist-info/METADATA": "Name: dep\nVersion: 2\n"},
        {f".other/{SITE}/absent.py": ""},
        {f".other/{SITE}/more.pth": "/somewhere\n"},
        environment(".venv"),
        environment("sandbox"),
        {"tools/pyproject.toml": pyproject("tools")},
        {"pyproject.toml": MANIFEST + 'extraPaths = ["tools"]'},
    ],
    ids=lambda edits: next(iter(edits)),
)
def test_what_can_change_a_document_makes_the_index_stale(app, edits):
    for name, text in edits.items():
        app.write(name, text)
    app.expect("digest_mismatch")
