"""A TypeScript project that the real indexer has indexed, and a re-index in this process."""

import shutil
import threading

import pytest

from scip_fresh.reindex.reindex import reindex
from scip_fresh.reindex.runner import Control
from scip_fresh.reindex.update.warm import WarmIndexers
from scip_fresh.workspace.selection import to_reindex
from scip_fresh.workspace.startup import open_workspace
from tests.support.drawn_edits import TYPESCRIPT, first_versions
from tests.support.repos import Repo


class Session:
    """Re-indexes as the server does, with indexers that stay warm."""

    def __init__(self):
        self.warm = WarmIndexers()
        self.said = []
        self.progress = lambda name, elapsed, line: None

    def reindex(self, repo):
        """Returns the details of the verdict afterwards."""
        workspace = open_workspace(str(repo.path))
        control = Control(self.said.append, self.progress, threading.Event())
        targets = to_reindex(workspace, [], workspace.path)
        assert reindex(workspace, targets, control, warm=self.warm) == []
        return open_workspace(str(repo.path)).settled().report().details["scip"]


@pytest.fixture
def session():
    session = Session()
    yield session
    session.warm.close()


@pytest.fixture(scope="session")
def _indexed_typescript(tmp_path_factory, _own_user):
    repo = Repo.create(tmp_path_factory.mktemp("typescript"), first_versions(TYPESCRIPT))
    repo.reindex()
    return repo


@pytest.fixture
def project(tmp_path, _indexed_typescript):
    return Repo(shutil.copytree(_indexed_typescript.path, tmp_path / "project"))
