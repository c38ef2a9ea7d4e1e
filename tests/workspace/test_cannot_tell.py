"""Situations in which freshness cannot be told."""

import os

import pytest

from tests.support.indexes import encode_document, encode_metadata
from tests.support.repos import Repo


def test_no_index_is_missing(tmp_path):
    repo = Repo.create(tmp_path / "repo", {"a.py": ""})
    details = repo.expect("upstream_scip_unavailable")
    assert (details["state"], details["expected"]) == ("missing", False)
    assert "scip-fresh reindex" in repo.run("check").stdout


def test_a_deleted_index_is_missing_until_it_is_forgotten(repo):
    (repo / "index.scip").unlink()
    assert repo.expect("upstream_scip_unavailable")["expected"]
    repo.run("forget", code=0)
    assert not repo.expect("upstream_scip_unavailable")["expected"]


@pytest.mark.parametrize("place", ["../beside", "inside"])
def test_a_new_worktree_borrows_nothing(repo, place):
    repo.configure()
    repo.git("worktree", "add", place)
    Repo(repo / place).expect("upstream_scip_unavailable")


@pytest.mark.parametrize(
    "damage",
    [lambda old: b"", lambda old: old[:-7], lambda old: b"<html>", lambda old: encode_metadata()],
    ids=["empty", "cut off", "not SCIP", "no documents"],
)
def test_a_broken_index_is_called_broken(repo, damage):
    repo.write("index.scip", damage((repo / "index.scip").read_bytes()))
    assert repo.expect("index_unreadable")["state"] == "broken"
    repo.reindex()


def test_an_index_that_no_stamp_knows_is_unverified(repo):
    repo.write("index.scip", encode_metadata() + encode_document("a.py", text="a=1\n"))
    assert repo.expect("provenance_unknown")["state"] == "unverified"
    repo.write("a.py", "b=1\n")
    repo.expect("digest_mismatch", {"a.py": "modified"}, actual="unknown")


@pytest.mark.parametrize(
    ("damage", "error"),
    [
        (lambda old: b"", "stamp_unreadable"),
        (lambda old: old[: len(old) // 2], "stamp_unreadable"),
        (lambda old: old.replace(b'"built":"full"', b'"built":"adopted"'), "stamp_unreadable"),
        (lambda old: old.replace(b'"format":2', b'"format":3'), "stamp_format_newer"),
    ],
)
def test_a_bad_stamp_leaves_the_index_unverified(repo, damage, error):
    [stamp] = (repo / ".scip-fresh/stamps").iterdir()
    stamp.write_bytes(damage(stamp.read_bytes()))
    assert "stamp" in repo.expect(error)["summary"]
    repo.reindex()


@pytest.mark.parametrize("locked", ["pkg/b.py", "pkg"])
def test_an_input_that_cannot_be_read_leaves_the_index_unverified(rig, locked):
    rig.write("pkg/b.py", "")
    rig.reindex()
    if os.geteuid() == 0:
        rig.wrapper = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    (rig / locked).chmod(0)
    assert "pkg/b.py" in rig.expect("input_unreadable")["summary"]
    (rig / locked).chmod(0o755)
    rig.expect("fresh")
