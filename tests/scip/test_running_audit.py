"""An audit is not repeated over bytes that it has already seen."""

import math

import pytest

from scip_fresh.files.tree import Tree
from scip_fresh.scip.audit.running import RunningAudit
from scip_fresh.scip.reader import IndexFile
from tests.support.indexes import encode_document, encode_metadata
from tests.support.repos import Repo

NAMES = [f"m{number}.py" for number in range(120)]


class CountingIndex(IndexFile):
    decoded = ()

    def decode(self, document):
        self.decoded += (document,)
        return super().decode(document)


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    repo = Repo.create(tmp_path / "repo", dict.fromkeys(NAMES, "name = 1\n") | {"m0.py": ""})
    write_index(repo, end=4)
    return repo


def write_index(repo, end):
    documents = (encode_document(name, [([0, 0, end], "s", True)]) for name in NAMES)
    repo.write("index.scip", encode_metadata() + b"".join(documents))


def audit(repo):
    tree = Tree(str(repo.path))
    tree.rescan()
    running = RunningAudit(tree, CountingIndex(str(repo / "index.scip")), "")
    running.work(math.inf)
    return set(running.changes), set(running.index.decoded)


def test_only_changed_files_are_audited_again(repo):
    assert audit(repo) == ({"m0.py"}, set(NAMES))
    assert audit(repo) == ({"m0.py"}, set())
    repo.write("m0.py", "name\n")
    repo.write("m1.py", "")
    assert audit(repo) == ({"m1.py"}, {"m0.py", "m1.py"})


def test_another_index_is_audited_afresh(repo):
    audit(repo)
    write_index(repo, end=40)
    assert audit(repo) == (set(NAMES), set(NAMES))
