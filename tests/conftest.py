"""Fixtures: an isolated user, a project indexed by the real scip-python, and a stand-in."""

import os
import shutil
import signal

import pytest
from hypothesis import settings

from tests.support.repos import PYPROJECT, TESTS, Repo, StandIn

TOOLS = TESTS.parent / ".tools"
# A shell's `&` ignores Ctrl-C, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_user(tmp_path_factory):
    home = tmp_path_factory.mktemp("user")
    (home / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("XDG_DATA_HOME", str(home / "data"))
        for choice in ("VIRTUAL_ENV", "PYENV_VERSION"):
            patch.delenv(choice, raising=False)
        patch.setenv("PATH", str(TOOLS / "indexers/node_modules/.bin"), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def _indexed(tmp_path_factory, _own_user):
    files = {"a.py": "a=1\n", "pyproject.toml": PYPROJECT, "README.md": "Hello\n"}
    repo = Repo.create(tmp_path_factory.mktemp("indexed"), files | {".gitignore": "gen/\n"})
    repo.reindex()
    return repo


@pytest.fixture
def repo(tmp_path, _indexed):
    """A committed `a.py`, with no configuration, freshly indexed by scip-python."""
    return Repo(shutil.copytree(_indexed.path, tmp_path / "repo"))


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    monkeypatch.setenv("STAND_IN", str(tmp_path / "stand-in"))
    return StandIn(tmp_path / "stand-in")


@pytest.fixture
def rig(tmp_path, stand_in):
    """A committed `a.py`, freshly indexed by the stand-in, whose runs are counted from here."""
    rig = Repo.create(tmp_path / "rig", {"a.py": "a=1\n", ".gitignore": "gen/\n"}, commit=False)
    rig.configure(stand_in.index)
    rig.commit()
    rig.reindex()
    (stand_in.home / "runs").unlink()
    return rig


@pytest.fixture
def new_git(monkeypatch):
    """A git that knows reftable."""
    monkeypatch.setenv("PATH", str(TOOLS / "git/bin"), prepend=os.pathsep)
    version = Repo(TESTS).git("--version").split()[2].split(".")
    if (int(version[0]), int(version[1])) < (2, 45):
        assert not os.environ.get("CI"), "CI must have git 2.45 or later"
        pytest.skip("needs git 2.45 or later")
