"""Slice files, held against a real repository."""

import json
import shutil

import pytest

from tests.support.repos import SAMPLES, Repo, outcome_of

RAW = ".codegenie/context/raw"


@pytest.fixture
def sliced(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "python")
    repo.commit(".gitignore", ".codegenie/\n")
    values = {
        "last_indexed_commit": repo.git("rev-parse", "HEAD"),
        "files_indexed": 5,
        "files_in_repo": 5,
        "indexer_errors": 0,
        "last_indexed_at": "2026-01-31T09:00:00Z",
        "another_tools_key": 1,
    }
    repo.write(f"{RAW}/scip.json", "\ufeff" + json.dumps(values, indent=1).replace("\n", "\r\n"))
    return repo


def test_a_slice_alone_is_judged_by_its_commit(sliced):
    assert "absent" in sliced.expect("fresh")["summary"]
    assert sliced.report()["index_health"]["scip"]["last_indexed_at"] == "2026-01-31T09:00:00+00:00"
    sliced.write("shop/cart.py", (sliced / "shop/cart.py").read_text().replace("\n", "\r\n"))
    sliced.expect("fresh")
    sliced.write("shop/new.py", "")
    sliced.prepend("shop/cart.py", "#")
    sliced.expect("digest_mismatch", {"shop/cart.py": "modified", "shop/new.py": "added"})
    sliced.commit()
    sliced.commit("README.md", "")
    assert sliced.expect("commits_behind", n=2)["warnings"] == []


def test_the_index_beside_it_is_audited(sliced):
    shutil.copy(SAMPLES / "python/index.scip", sliced / RAW / "scip-index.scip")
    sliced.expect("fresh")
    indexed = sliced.git("rev-parse", "HEAD")
    sliced.prepend("shop/cart.py", "\n\n")
    text = (sliced / RAW / "scip.json").read_text()
    sliced.write(f"{RAW}/scip.json", text.replace(indexed, sliced.commit()))
    sliced.expect("digest_mismatch", {"shop/cart.py": "modified"})
    sliced.write(f"{RAW}/scip-index.scip", "junk")
    sliced.expect("index_unreadable")


@pytest.mark.parametrize("commit", ["f" * 40, "--output=oops", "HEAD"])
def test_a_commit_that_git_cannot_count_from_counts_as_one_behind(sliced, commit):
    text = (sliced / RAW / "scip.json").read_text()
    sliced.write(f"{RAW}/scip.json", text.replace(sliced.git("rev-parse", "HEAD"), commit))
    warnings = sliced.expect("commits_behind", n=1)["warnings"]
    assert warnings == ["index_health.commits_behind_count_unknown"]


def test_without_a_head_the_verdict_is_still_true(sliced):
    shutil.rmtree(sliced / ".git")
    warnings = sliced.expect("repo_not_a_git_workdir")["warnings"]
    assert warnings == ["index_health.head_unresolvable"]


def test_a_slice_that_is_no_object_counts_as_empty(sliced):
    sliced.write(f"{RAW}/scip.json", "[]")
    assert "not a JSON object" in sliced.expect("upstream_scip_unavailable")["summary"]


def test_reindex_rebuilds_the_file_and_updates_the_slice(sliced):
    head = sliced.commit("shop/new.py", "new = 1\n")
    sliced.reindex()
    values = json.loads((sliced / RAW / "scip.json").read_text())
    assert (values["last_indexed_commit"], values["another_tools_key"]) == (head, 1)
    assert values["files_indexed"] == values["files_in_repo"] == 6
    assert sliced.expect("fresh")["path"] == f"{RAW}/scip-index.scip"


def test_one_entry_for_each_index_and_other_checks_do_not_sway_reindex(rig, stand_in):
    rig.configure(stand_in.index, require=["gitleaks"])
    rig.write(
        f"{RAW}/semgrep.json", '{"rule_pack_version": "1", "expected_rule_pack_version": "2"}'
    )
    report = rig.report(code=3)
    assert {name: outcome_of(report, name) for name in report["index_health"]} == {
        "scip": "fresh",
        "gitleaks": "upstream_gitleaks_unavailable",
        "semgrep": "digest_mismatch",
    }
    assert (report["details"].keys(), report["confidence"]) == (
        report["index_health"].keys(),
        "low",
    )
    rig.reindex()
    assert "cannot rebuild" in rig.run("reindex", "semgrep", code=2).stderr
