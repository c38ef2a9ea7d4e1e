"""Indexes from other branches, worktrees and machines spare a full run."""

import json
import shutil

from scip_fresh.reindex.kept import KEPT_FOR_EACH_INDEX, UPDATES_FOR_EACH_BRANCH
from scip_fresh.scip.reader import read_project_root
from tests.indexers.typescript.indexed import tsconfig
from tests.support.drawn_edits import TYPESCRIPT
from tests.support.navigation import navigation_differences
from tests.support.repos import Repo


def worktree_of(repo, path):
    repo.git("worktree", "add", "--detach", path)
    return Repo(path)


def test_updates_do_not_push_out_another_branchs_index(project, session):
    project.git("switch", "--create", "quiet")
    project.commit("src/extra.ts", "export const quiet = 1")
    session.reindex(project)
    project.git("switch", "--create", "busy", "main")
    for number in range(KEPT_FOR_EACH_INDEX + 2):
        project.commit("src/extra.ts", f"export const busy = {number}")
        assert session.reindex(project).built == "updated"
    kept = list((project / ".scip-fresh/cache").glob("*.index"))
    assert len(kept) == UPDATES_FOR_EACH_BRANCH + 2
    for branch in ("quiet", "main"):
        project.git("switch", branch)
        session.reindex(project)
        assert session.said[-1] == "Restored scip from the kept indexes."


def test_a_warm_indexer_catches_up_after_a_restore(project, session, tmp_path):
    project.write("src/make.ts", TYPESCRIPT["src/make.ts"][1])
    project.write("src/extra.ts", TYPESCRIPT["src/extra.ts"][1])
    session.reindex(project)
    project.git("stash", "--include-untracked")
    assert session.reindex(project).built == "full"
    project.prepend("src/main.ts", "\n")
    details = session.reindex(project)
    assert (details.state, details.built) == ("fresh", "updated")
    updated = shutil.copy(project / "index.scip", tmp_path)
    project.reindex("--force")
    assert navigation_differences(updated, project / "index.scip") == []


def test_a_new_worktree_runs_no_indexer_for_a_state_that_a_sibling_has(rig, stand_in, tmp_path):
    other = worktree_of(rig, tmp_path / "other")
    rig.commit("a.py", "a=2\n")
    rig.reindex()
    assert "from the worktree" in other.reindex().stderr
    other.expect("fresh")
    assert stand_in.runs == 1


def test_a_siblings_damaged_index_is_passed_over_and_left_alone(rig, stand_in, tmp_path):
    other = worktree_of(rig, tmp_path / "other")
    for index in (rig / "index.scip", *(rig / ".scip-fresh/cache").glob("*.index")):
        index.write_bytes(index.read_bytes().replace(b"a=1", b"a=7"))
    before = {p: was for p, was in rig.contents().items() if ".git" not in p.parts}
    other.reindex()
    other.expect("fresh")
    assert stand_in.runs == 1
    assert before.items() <= rig.contents().items()


def test_a_new_worktree_takes_a_siblings_index_as_its_own(project, session, tmp_path):
    same, later = (worktree_of(project, tmp_path / name) for name in ("same", "later"))
    later.commit("src/make.ts", TYPESCRIPT["src/make.ts"][1])
    for worktree, built in ((same, "full"), (later, "updated")):
        details = session.reindex(worktree)
        assert (details.state, details.built) == ("fresh", built)
        assert read_project_root(str(worktree / "index.scip")) == worktree.path.as_uri()
    assert not any(line.startswith("Indexing") for line in session.said)


def test_a_part_that_always_fails_costs_no_branch_or_worktree_a_run(project, session, tmp_path):
    project.commit("tsconfig.json", json.dumps(tsconfig(include=["src"])))
    project.commit("site/page.ts", "export const page = 1")
    project.commit("site/tsconfig.json", '{"extends": "./generated.json"}')
    assert session.reindex(project).incomplete
    project.git("switch", "--create", "other")
    project.commit("src/extra.ts", "export const other = 1")
    session.reindex(project)
    project.git("switch", "main")
    new = worktree_of(project, tmp_path / "new")
    for place, source in ((new, "the worktree"), (project, "the kept indexes")):
        assert session.reindex(place).incomplete
        assert session.said[-1].startswith(f"Restored scip from {source}")
    assert session.reindex(project).incomplete
    assert session.said[-1] == "Indexing scip."
    mended = worktree_of(project, tmp_path / "mended")
    mended.write("site/generated.json", "{}")
    assert session.reindex(mended).state == "fresh"


def test_an_index_adopted_from_ci_is_updated(project, session, tmp_path):
    project.git("clone", project.path, tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    built_from = clone.git("rev-parse", "HEAD")
    clone.commit("src/make.ts", TYPESCRIPT["src/make.ts"][1])
    shutil.copy(project / "index.scip", clone.path)
    clone.run("stamp", "--commit", built_from)
    for name in ("src/extra.ts", "src/base.ts"):
        clone.write(name, TYPESCRIPT[name][1])
        details = session.reindex(clone)
        assert (details.state, details.built, details.adopted) == ("fresh", "updated", True)
    assert len(list((clone / ".scip-fresh/replaced").iterdir())) == 1
    updated = shutil.copy(clone / "index.scip", tmp_path)
    clone.reindex("--force")
    assert navigation_differences(updated, clone / "index.scip") == []
