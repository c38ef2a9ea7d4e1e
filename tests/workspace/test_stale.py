"""Situations in which the index must be called stale."""

import json
import os
import shutil

import pytest

from tests.support.repos import PYPROJECT, Repo


def test_an_edit_makes_the_index_stale(repo):
    repo.write("a.py", "a=2\n")
    assert repo.expect("digest_mismatch", {"a.py": "modified"})["state"] == "stale"


def test_two_commits_are_counted(repo):
    indexed = repo.git("rev-parse", "HEAD")
    repo.commit("a.py", "a=2\n")
    repo.commit("a.py", "a=3\n")
    details = repo.expect("commits_behind", {"a.py": "modified"}, n=2, last_indexed=indexed)
    assert (details["summary"], details["warnings"]) == (
        "2 commits behind HEAD; 1 file changed",
        [],
    )


@pytest.mark.parametrize("action", [("rm", "a.py"), ("mv", "a.py", "b.py")])
def test_a_committed_deletion_or_rename_is_commits_behind(repo, action):
    repo.git(*action)
    repo.commit()
    repo.expect("commits_behind", n=1)


def test_restoring_a_file_that_was_indexed_dirty_makes_the_index_stale(repo):
    repo.write("a.py", "a=2\n")
    repo.reindex()
    repo.git("restore", "a.py")
    repo.expect("digest_mismatch", {"a.py": "modified"})


def test_an_untracked_file_is_a_coverage_gap(repo):
    repo.write("b.py", "")
    repo.expect("coverage_gap", {"b.py": "added"}, files_indexed=1, files_in_repo=2)


@pytest.mark.parametrize("put_in_its_place", [lambda path: None, os.mkdir, os.mkfifo])
def test_a_deletion_makes_the_index_stale(repo, put_in_its_place):
    (repo / "a.py").unlink()
    put_in_its_place(repo / "a.py")
    repo.expect("digest_mismatch", {"a.py": "deleted"})


def test_an_edit_that_keeps_size_and_mtime_when_digests_are_remembered_is_seen(rig):
    for number in range(4100):
        rig.write(f"many/{number}.py", "")
    rig.reindex()
    rig.expect("fresh")
    assert os.listdir(f"{os.environ['XDG_CACHE_HOME']}/scip-fresh/digests")
    before = (rig / "a.py").stat()
    rig.write("a.py", "a=2\n")
    os.utime(rig / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    rig.expect("digest_mismatch", {"a.py": "modified"})


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_is_told_to_overlook_is_seen(repo, flag):
    repo.git("update-index", flag, "a.py")
    repo.write("a.py", "a=2\n")
    repo.expect("digest_mismatch")


@pytest.mark.parametrize(
    ("name", "content", "change"),
    [
        ("pyproject.toml", PYPROJECT.replace("1.0", "1.1"), "modified"),
        ("pyrightconfig.json", "{}", "added"),
        ("sub/pyproject.toml", PYPROJECT, "added"),
    ],
)
def test_configuration_that_the_indexer_uses_makes_the_index_stale(repo, name, content, change):
    repo.write(name, content)
    repo.expect("digest_mismatch", {name: f"{change} config"})


def test_a_package_installed_beside_an_adopted_index_makes_it_stale(repo):
    repo.run("stamp", code=0)
    repo.write(".venv/.gitignore", "*")
    repo.write(".venv/lib/python3.11/site-packages/six-1.0.dist-info/METADATA", "")
    repo.expect("digest_mismatch", {".venv": "added config"})


def test_an_upgraded_indexer_but_not_another_copy_makes_the_index_stale(tmp_path, stand_in):
    repo = Repo.create(tmp_path / "repo", {"a.py": "a=1\n", "pyproject.toml": PYPROJECT})
    for folder in ("bin", "other"):
        stand_in.install_as("scip-python", tmp_path / folder, "1")
    repo.env = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    repo.reindex()
    repo.env = {"PATH": f"{tmp_path}/other:{os.environ['PATH']}"}
    repo.expect("fresh")
    stand_in.install_as("scip-python", tmp_path / "bin", "2")
    repo.expect("digest_mismatch", {"../bin/scip-python": "modified indexer"})
    shutil.rmtree(tmp_path / "bin")
    repo.expect("fresh")


def test_a_changed_command_makes_the_index_stale(rig, stand_in):
    rig.configure(stand_in.index | {"command": [*stand_in.index["command"], "--fast"]})
    rig.expect("digest_mismatch", {"scip-fresh.toml": "modified indexer"})
    rig.reindex()
    assert stand_in.runs == 1


def test_an_ignored_document_and_a_source_beside_it_are_inputs(rig, stand_in):
    rig.write("gen/g.py", "g=1\n")
    rig.reindex("--force")
    assert stand_in.runs == 1
    rig.write("gen/g.py", "g=2\n")
    rig.write("gen/h.py", "h=1\n")
    rig.expect("digest_mismatch", {"gen/g.py": "modified", "gen/h.py": "added"})


@pytest.mark.parametrize("how", ["submodule", "nested", "gitlink"])
def test_a_repository_inside_supplies_inputs_too(rig, tmp_path, how):
    library = Repo.create(tmp_path / "library", {"skip_s.py": "s=1\n", ".gitignore": "out/\n"})
    rig.git(*(("submodule", "add") if how == "submodule" else ("clone",)), library.path, "sub")
    if how != "nested":
        rig.commit()
    rig.write("sub/skip_s.py", "s=2\n")
    rig.reindex()
    rig.write("sub/skip_s.py", "s=3\n")
    rig.write("sub/new.py", "")
    rig.write("sub/out/ignored.py", "")
    rig.expect("digest_mismatch", {"sub/skip_s.py": "modified", "sub/new.py": "added"})


def test_a_commit_that_moves_a_submodule_is_commits_behind(rig, tmp_path):
    rig.git("submodule", "add", Repo.create(tmp_path / "library", {"s.py": "s=1\n"}).path, "sub")
    rig.commit()
    rig.reindex()
    Repo(rig / "sub").commit("s.py", "s=2\n")
    rig.commit()
    rig.expect("commits_behind", {"sub/s.py": "modified"}, n=1)


def test_an_older_commit_is_said_to_be_before_the_indexed_one(repo):
    repo.commit("a.py", "a=2\n")
    repo.reindex()
    repo.git("checkout", "HEAD~")
    details = repo.expect("commits_behind", n=1)
    assert "HEAD is before the indexed commit" in details["summary"]
    assert details["warnings"] == ["index_health.commits_behind_count_unknown"]


def test_the_indexed_commit_is_gone_and_the_summary_says_so(repo):
    repo.write("a.py", "a=2\n")
    repo.git("commit", "--all", "--amend", "--message", "rewritten")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--prune=now")
    details = repo.expect("commits_behind", {"a.py": "modified"}, n=1)
    assert "not in this repository" in details["summary"]


def test_a_shallow_fetch_is_commits_behind_by_an_unknown_count(rig, tmp_path):
    rig.git("clone", "--depth=1", f"file://{rig.path}", tmp_path / "shallow")
    shallow = Repo(tmp_path / "shallow")
    shallow.reindex()
    for value in range(2, 5):
        rig.commit("a.py", f"a={value}\n")
    shallow.git("fetch", "--depth=1")
    shallow.git("reset", "--hard", "origin/main")
    details = shallow.expect("commits_behind", {"a.py": "modified"}, n=1)
    assert details["warnings"] == ["index_health.commits_behind_count_unknown"]


def test_one_edit_during_the_run_is_indexed_by_a_second(rig, stand_in):
    stand_in.after("if run == 1: Path('a.py').write_text('a=late')")
    rig.reindex("--force")
    assert stand_in.runs == 2
    assert b"a=late" in (rig / "index.scip").read_bytes()


def test_a_file_that_comes_back_only_during_the_run_is_not_left_in_the_index(rig, stand_in):
    rig.commit("b.py", "b=1")
    rig.reindex()
    (rig / "b.py").unlink()
    stand_in.before("if run == 2: Path('b.py').write_text('b=1')")
    stand_in.after("if run == 2: os.unlink('b.py')")
    rig.reindex("--force")
    assert b"b.py" not in (rig / "index.scip").read_bytes()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "Path('a.py').write_text(f'a={run}0')"),
        ("", "Path(f'new{run}.py').write_text('')"),
        ("Path('a.py').write_text('other=2')", "Path('a.py').write_text('a=1\\n')"),
    ],
    ids=["edited", "created", "changed and changed back"],
)
def test_changes_during_every_run_never_give_fresh(rig, stand_in, before, after):
    stand_in.before(before)
    stand_in.after(after)
    rig.run("reindex", "--force", code=1)
    assert stand_in.runs == 2


def test_a_base_config_above_the_project_is_an_input(tmp_path):
    repo = Repo.create(
        tmp_path / "repo",
        {
            ".gitignore": "node_modules/\n",
            "tsconfig.base.json": "{}",
            "app/tsconfig.json": json.dumps({"extends": "../tsconfig.base.json"}),
            "app/a.ts": "export const a = 1;\n",
        },
    )
    repo.reindex()
    repo.write("tsconfig.base.json", '{"compilerOptions": {"strict": true}}')
    changes = {
        "tsconfig.base.json": "modified config",
    }
    repo.expect("digest_mismatch", changes, name="app/index.scip")


def test_configuration_above_the_workspace_is_an_input(tmp_path, stand_in):
    repo = Repo.create(tmp_path / "repo", {"uv.lock": "1", "app/a.py": ""})
    app = Repo(repo / "app")
    app.configure(stand_in.index)
    app.reindex()
    repo.commit("uv.lock", "2")
    app.expect("commits_behind", {"../uv.lock": "modified config"})


@pytest.mark.parametrize("autocrlf", [False, True])
def test_a_commit_of_what_was_indexed_is_not_the_cause(rig, autocrlf):
    rig.git("config", "core.autocrlf", str(autocrlf))
    rig.write("a.py", "a=2\r\n")
    rig.reindex()
    rig.commit()
    rig.write("a.py", "a=3\r\n")
    rig.expect("digest_mismatch", {"a.py": "modified"})


def test_the_target_of_a_linked_source_is_an_input(rig, tmp_path):
    (tmp_path / "target.txt").write_text("t=1")
    (rig / "link.py").symlink_to(tmp_path / "target.txt")
    rig.reindex()
    (tmp_path / "target.txt").write_text("t=2")
    rig.expect("digest_mismatch", {"link.py": "modified"})


def test_a_workspace_that_a_repository_above_ignores_still_has_inputs(tmp_path, stand_in):
    Repo.create(tmp_path / "home", {".gitignore": "*\n"})
    project = Repo(tmp_path / "home/project")
    project.write("a.py", "")
    project.configure(stand_in.index)
    project.reindex()
    project.write("new/b.py", "")
    project.expect("coverage_gap", {"new/b.py": "added"})
