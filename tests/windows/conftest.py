"""Runs the Windows builds of Python, git and Node under Wine. `.ci/wine/install` sets them up."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.windows.wine import DRIVE, WindowsRepo, is_installed


@pytest.fixture(scope="session", autouse=True)
def _wine():
    if not is_installed():
        assert not os.environ.get("CI"), "CI must have Wine"
        pytest.skip("needs Wine: run .ci/wine/install")


@pytest.fixture
def folder():
    """An empty folder on drive C."""
    path = Path(tempfile.mkdtemp(prefix="Work", dir=DRIVE))
    yield path
    shutil.rmtree(path)


@pytest.fixture
def project(folder, stand_in):
    """A committed `a.py` that the stand-in is to index."""
    project = WindowsRepo.create(folder / "app", {"a.py": "a=1\n"})
    project.use_stand_in(stand_in)
    return project
