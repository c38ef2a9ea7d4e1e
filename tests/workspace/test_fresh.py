"""Situations in which the index must be called fresh."""

import os
import shutil

import pytest

from tests.support.repos import PYPROJECT, Repo


def fresh_then_stale(repo, name="a.py", stale="digest_mismatch"):
    repo.reindex()
    repo.expect("fresh")
    repo.prepend(name, "# edited\n")
    if stale == "commits_behind":
        repo.commit()
    repo.expect(stale, {name: "modified"})


def test_files_that_are_no_input_leave_the_index_fresh(repo):
    repo.commit("README.md", "More\n")
    repo.write("notes.txt", "")
    repo.write("gen/unseen.py", "")
    repo.expect("fresh", {})


def test_changes_that_leave_the_same_bytes_leave_the_index_fresh(repo):
    (repo / "a.py").touch()
    repo.expect("fresh")
    repo.write("a.py", "a=2\n")
    repo.write("a.py", "a=1\n")
    repo.git("commit", "--amend", "--message", "amended")
    repo.expect("fresh")
    repo.git("switch", "--create", "other")
    repo.commit("a.py", "a=3\n")
    repo.git("switch", "main")
    repo.expect("fresh")


def test_committing_what_was_indexed_and_an_untracked_file_leaves_the_index_fresh(repo):
    repo.write("a.py", "a=2\n")
    repo.write("b.py", "b=1\n")
    repo.reindex()
    repo.expect("fresh")
    repo.commit()
    repo.expect("fresh")


def test_an_input_that_becomes_ignored_or_excluded_counts_until_it_is_excluded(rig, stand_in):
    rig.write("skip_me.py", "")
    rig.reindex()
    rig.write(".gitignore", "skip_me.py\n")
    rig.expect("fresh")
    rig.write("skip_me.py", "changed")
    rig.expect("digest_mismatch")
    rig.configure(stand_in.index | {"exclude": ["skip_*"]})
    rig.expect("fresh")


@pytest.mark.parametrize("setting", [("core.autocrlf", "true"), ("filter.lf.clean", "tr -d '\\r'")])
def test_crlf_on_disk_is_fresh_until_an_edit(repo, setting):
    repo.git("config", *setting)
    repo.write(".gitattributes", "*.py filter=lf\n")
    repo.commit("a.py", "a=2\r\n")
    fresh_then_stale(repo)


def test_a_sparse_checkout_is_fresh_until_an_edit(rig):
    rig.commit("left/out.py", "")
    rig.git("sparse-checkout", "set", "--sparse-index", "elsewhere")
    assert not (rig / "left").exists()
    fresh_then_stale(rig)


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_nothing(rig, tmp_path, left_out):
    rig.git("config", "uploadpack.allowFilter", "true")
    first = rig.git("rev-parse", "HEAD")
    rig.commit("a.py", "a=2\n")
    rig.commit("a.py", "a=3\n")
    rig.git("clone", f"--filter={left_out}", f"file://{rig.path}", tmp_path / "partial")
    partial = Repo(tmp_path / "partial")
    partial.reindex()
    partial.expect("fresh")
    partial.git("update-ref", "HEAD", first)
    partial.write("a.py", "a=4\n")
    before = partial.contents()
    assert partial.run("check").returncode == 1
    assert partial.contents() == before


def test_a_detached_head_is_fresh_until_an_edit(repo):
    repo.git("switch", "--detach")
    fresh_then_stale(repo)


@pytest.mark.parametrize("with_git", [True, False], ids=["no commit yet", "no git at all"])
def test_without_a_head_the_verdict_is_still_true(tmp_path, with_git):
    repo = Repo.create(
        tmp_path / "repo", {"a.py": "a=1\n", "pyproject.toml": PYPROJECT}, commit=False
    )
    if not with_git:
        shutil.rmtree(repo / ".git")
    fresh_then_stale(repo)
    report = repo.report()
    assert report["index_health"]["scip"]["current_commit"] is None
    assert report["warnings"] == ["index_health.head_unresolvable"]


def test_git_is_not_installed_and_content_still_decides(repo):
    repo.write("gen/ignored.py", "")
    repo.env = {"PATH": ""}
    assert "git is not installed" in repo.expect("fresh")["notes"][0]


def test_packed_refs_are_fresh_until_a_commit(rig):
    rig.git("pack-refs", "--all")
    fresh_then_stale(rig, stale="commits_behind")


@pytest.mark.parametrize("option", ["--ref-format=reftable", "--object-format=sha256"])
def test_other_repository_formats_are_fresh_until_a_commit(tmp_path, stand_in, option, request):
    if "reftable" in option:
        request.getfixturevalue("new_git")
    repo = Repo.create(tmp_path / "repo", {"a.py": "a=1\n"}, option)
    repo.configure(stand_in.index)
    fresh_then_stale(repo, stale="commits_behind")


def test_a_linked_worktree_with_its_own_index_is_judged_by_itself(repo, tmp_path):
    repo.git("worktree", "add", tmp_path / "linked")
    fresh_then_stale(Repo(tmp_path / "linked"), stale="commits_behind")
    repo.expect("fresh")


@pytest.mark.parametrize(
    "name",
    ["with space.py", "中.py", "e\u0301.py", os.fsdecode(b"\xff.py"), ":(x)\n*.py"],
    ids=ascii,
)
def test_unusual_names_are_reported_exactly(rig, name):
    rig.env = {"LC_ALL": "C"}
    rig.commit(name, "n=1\n")
    fresh_then_stale(rig, name, "commits_behind")
    rig.run("check", code=1)


def test_git_refuses_the_owner_and_content_still_decides(repo):
    repo.write("gen/ignored.py", "")
    repo.env = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    repo.expect("fresh")
    repo.write("sub/b.py", "")
    assert "dubious ownership" in repo.run("check", cwd="sub", code=1).stdout


@pytest.mark.parametrize(
    ("own_write", "runs"),
    [
        ("Path('deps.lock').write_text('1')", 2),
        ("Path('a.py').write_text('a=1\\n')", 2),
        ("os.makedirs('gen', exist_ok=True); Path('gen/g.py').write_text('g=1')", 1),
    ],
)
def test_the_command_writes_inputs_itself_and_the_index_is_fresh(rig, stand_in, own_write, runs):
    stand_in.before(own_write)
    rig.reindex("--force")
    assert stand_in.runs == runs


def test_a_moved_checkout_stays_fresh(repo, tmp_path):
    Repo(repo.path.rename(tmp_path / "moved")).expect("fresh")
