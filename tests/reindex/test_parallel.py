"""Several projects are built at once, unless they would get in each other's way."""

import threading

import pytest

from scip_fresh.indexers.catalog import recipe_named
from scip_fresh.inputs.target import Target
from scip_fresh.reindex import parallel
from scip_fresh.reindex.runner import Control
from scip_fresh.workspace.startup import open_workspace
from tests.support.repos import Repo

RECIPE = recipe_named("scip-typescript")


def project(root, **more):
    return Target(root or "top", f"{root}/index.scip".lstrip("/"), root, recipe=RECIPE, **more)


@pytest.fixture
def rounds(tmp_path, monkeypatch):
    """Returns the names that ran together. A round ends at each report of progress."""
    workspace = open_workspace(str(Repo.create(tmp_path, {"README.md": ""}).path))

    def run(targets, cores=2, gibibytes=64, cancel_after=None):
        monkeypatch.setattr(parallel, "_cores", lambda: cores)
        monkeypatch.setattr(parallel, "_spare_memory", lambda: gibibytes << 30)
        found, cancel = [], threading.Event()
        released = {target.name: threading.Event() for target in targets}

        def work(view, target, control):
            assert view is not workspace
            control.progress(target.name, 0, "")
            assert released[target.name].wait(60)

        def progress(names, elapsed, line):
            going = [name for name in released if name in names and not released[name].is_set()]
            found.extend([going] if going else [])
            if len(found) == cancel_after:
                cancel.set()
            for name in going:
                released[name].set()

        parallel.run_together(workspace, targets, Control(print, progress, cancel), work)
        return found

    return run


def test_there_is_one_indexer_for_each_core(rounds):
    found = rounds([project(name) for name in "xyz"])
    assert found == [["x", "y"], ["z"]]


def test_little_memory_allows_one_at_a_time(rounds):
    assert rounds([project("x"), project("y")], gibibytes=0) == [["x"], ["y"]]


def test_a_command_has_its_folder_to_itself(rounds):
    found = rounds([project("x", command=("make",)), project(""), project("y")], cores=8)
    assert found == [["x", "y"], ["top"]]


def test_an_index_waits_for_the_one_that_it_is_built_from(rounds):
    found = rounds([project("x"), project("", inputs=("x/index.scip",))])
    assert found == [["x"], ["top"]]


def test_nothing_more_starts_after_a_cancellation(rounds):
    assert rounds([project("x"), project("y")], cores=1, cancel_after=1) == [["x"]]
