import pytest

from tests.indexers.folder import Folder
from tests.indexers.python.projects import (
    SITE,
    dangling,
    distribution,
    environment,
    indexed,
    pyproject,
)

APP = """\
from core import from_uv
from verse import from_poetry
from plain import from_setup
from loose import from_nowhere
from acme.left import from_left
from acme.right import from_right
from acme import left, right
from flask import from_flask
from use import from_script
from copied import from_source
from linked import from_editable
from dep import from_outside
from tests.helpers import own_helper
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("workspace").resolve())
    folder.write(
        {
            "pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]\n',
            "app/pyproject.toml": pyproject("app"),
            "app/main.py": APP,
            "app/tests/helpers.py": "own_helper = 1\n",
            "core/pyproject.toml": pyproject("core"),
            "core/src/core/__init__.py": "from_uv = 1\n",
            "core/src/core/setup.py": "",
            "core/tests/helpers.py": "own_helper = 2\n",
            "libs/verse/pyproject.toml": '[tool.poetry]\nname = "verse"\nversion = "2"\n'
            'packages = [{include = "verse", from = "lib"}]\n',
            "libs/verse/lib/verse/__init__.py": "from_poetry = 1\n",
            "libs/one/setup.py": "",
            "libs/one/src/plain.py": "from_setup = 1\n",
            "libs/one/conftest.py": "fixture = 1\n",
            "libs/two/requirements.txt": "",
            "libs/two/conftest.py": "fixture = 2\n",
            "libs/two/dep.py": "from_outside = 'not this one'\n",
            "libs/two/use.py": "from special import from_own_environment\nfrom_script = 1",
            "libs/left/src/acme/flask/__init__.py": "from_flask = 1\n",
            "odd/python/loose/__init__.py": "from_nowhere = 1\n",
            "libs/left/pyproject.toml": pyproject("acme-left"),
            "libs/left/src/acme/left/__init__.py": "from_left = 1\n",
            "libs/right/pyproject.toml": pyproject("acme-right"),
            "libs/right/acme/right.py": "from_right = 1\n",
            "libs/c/pyproject.toml": pyproject("Copied_Lib"),
            "libs/c/copied/__init__.py": "from_source = 1\n",
            "libs/linked/pyproject.toml": pyproject("linked"),
            "libs/linked/src/linked/__init__.py": "from_editable = 1\n",
        }
    )
    copy = {"copied/__init__.py": "from_source = 0\n", "copied/py.typed": ""}
    special = {"special.py": "from_own_environment = 1\n"}
    installed = {
        **environment(),
        **distribution("copied-lib", "0.9", copy),
        **distribution("dep", "3", {"dep.py": "from_outside = 1\n"}),
        f".venv/{SITE}/linked.pth": f"{folder.path / 'libs/linked/src'}\n",
        **environment("libs/two/.venv"),
        **distribution("special", "4", special, f"libs/two/.venv/{SITE}"),
    }
    folder.write(installed, ignored=True)
    return indexed(folder)


@pytest.mark.parametrize(
    ("word", "place"),
    [
        ("from_uv", "core/src/core/__init__.py"),
        ("from_poetry", "libs/verse/lib/verse/__init__.py"),
        ("from_setup", "libs/one/src/plain.py"),
        ("from_nowhere", "odd/python/loose/__init__.py"),
        ("from_left", "libs/left/src/acme/left/__init__.py"),
        ("from_right", "libs/right/acme/right.py"),
        ("left", "libs/left/src/acme/left/__init__.py"),
        ("right", "libs/right/acme/right.py"),
        ("from_source", "libs/c/copied/__init__.py"),
        ("from_editable", "libs/linked/src/linked/__init__.py"),
        ("own_helper", "app/tests/helpers.py"),
    ],
)
def test_an_import_lands_in_the_source_of_the_member(workspace, word, place):
    assert workspace.lands("app/main.py", word) == [f"{place}:1"]


def test_a_member_names_its_symbols_and_no_two_definitions_share_one(workspace):
    assert workspace.at("app/main.py", "from_uv") == {b"scip-python python core 1.0 core/from_uv."}
    assert all(len(places) == 1 for places in workspace.definitions.values())
    assert dangling(workspace) == set()


def test_an_installed_package_wins_over_a_namesake_in_an_unrelated_member(workspace):
    [symbol] = workspace.at("app/main.py", "from_outside")
    assert symbol.startswith(b"scip-python python dep 3 ")


@pytest.mark.parametrize("word", ["from_flask", "from_script"])
def test_a_missing_package_is_not_taken_for_a_namesake_that_cannot_be_imported(workspace, word):
    assert workspace.lands("app/main.py", word) == []


def test_a_member_uses_its_own_environment(workspace):
    [symbol] = workspace.at("libs/two/use.py", "from_own_environment")
    assert symbol.startswith(b"scip-python python special 4 ")


def test_projects_with_separate_indexes_agree_on_their_symbols(folder):
    folder.write(
        {
            "app/pyproject.toml": pyproject("app", '[tool.uv.sources]\nlib.path = "../shared"'),
            "app/main.py": "from lib.tools import saw\nsaw()\n",
            "shared/pyproject.toml": pyproject("lib"),
            "shared/src/lib/__init__.py": "",
            "shared/src/lib/tools.py": "def saw(): ...\n",
        }
    )
    used = indexed(folder, "app").at("main.py", "saw")
    assert used == indexed(folder, "shared").at("src/lib/tools.py", "saw")
    assert used == {b"scip-python python lib 1.0 `lib.tools`/saw()."}
