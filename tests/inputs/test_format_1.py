"""Stamps and kept indexes that the first release wrote still open, and still mean the same."""

import shutil

import pytest

from tests.support.repos import SAMPLES, Repo

STORED = SAMPLES / "format-1"


@pytest.fixture
def built(tmp_path):
    """`a.py` was indexed as "one" and then as "two". The command no longer works."""
    repo = Repo(shutil.copytree(STORED / "built", tmp_path / "built"))
    (repo / "state").rename(repo / ".scip-fresh")
    (repo / "config.toml").rename(repo / "scip-fresh.toml")
    return repo


def test_a_built_index_is_fresh_until_an_input_changes(built):
    details = built.expect("fresh")
    assert (details["built"], details["coverage"]["sources"]) == ("full", 2)
    assert [gap["count"] for gap in details["coverage"]["gaps"]] == [1]
    built.write("skipped.py", "y")
    built.expect("digest_mismatch", {"skipped.py": "modified"})


def test_a_kept_index_is_restored(built):
    built.write("a.py", "one")
    assert built.expect("digest_mismatch")["restorable"]
    assert "Restored" in built.reindex().stderr
    assert (built / "index.scip").read_bytes().endswith(b"one")


def test_an_adopted_index_keeps_the_inputs_that_it_was_stamped_with(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "typescript", index=True)
    shutil.copytree(STORED / "adopted/state", repo / ".scip-fresh")
    details = repo.expect("fresh")
    assert (details["adopted"], details["built"]) == (True, "adopted")
    repo.write("node_modules/.package-lock.json", "{}")
    repo.expect("digest_mismatch", {"node_modules/.package-lock.json": "added config"})


def with_files_beyond_the_guess(path, language, monkeypatch):
    """The first release stamped this very commit, and saw no use for the files at its top."""
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_DATE", "2026-01-01T00:00:00Z")
    shutil.copytree(SAMPLES / language, path / "api")
    files = {".gitignore": "*.scip\n", "en.json": "{}\n", "common/util.py": "", "README.md": ""}
    return Repo.create(path, files)


@pytest.mark.parametrize(
    ("language", "missed", "role"),
    [("typescript", "en.json", " config"), ("python", "common/util.py", "")],
)
def test_a_file_that_the_first_release_may_have_missed_makes_the_index_stale(
    tmp_path, monkeypatch, language, missed, role
):
    repo = with_files_beyond_the_guess(tmp_path / "repo", language, monkeypatch)
    shutil.copytree(STORED / f"guessed-{language}", repo / ".scip-fresh")
    [name] = repo.report(code=0)["details"]
    repo.commit("README.md", "No indexer reads this.")
    repo.expect("fresh", name=name)
    repo.prepend(missed, "\n")
    repo.expect("digest_mismatch", {missed: f"modified{role}"}, name)
    repo.commit()
    repo.expect("commits_behind", {missed: f"modified{role}"}, name)
    repo.git("revert", "--no-edit", "HEAD")
    repo.expect("fresh", name=name)
