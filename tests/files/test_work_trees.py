"""A linked work tree inside the checkout is never part of it."""

import pytest

from scip_fresh.files.listing import Listing
from tests.support.client import serving
from tests.support.repos import Repo, changes_of


@pytest.mark.parametrize("state", ["untracked", "added", "unreachable"])
def test_it_is_neither_listed_nor_walked_nor_admitted(tmp_path, state):
    repo = Repo.create(tmp_path / "repo", {"a.py": "", "src/b.py": ""})
    repo.git("worktree", "add", "worktrees/job")
    if state == "added":
        repo.commit()
    elif state == "unreachable":
        repo.write("worktrees/job/.git", "gitdir: /on/the/host/.git/worktrees/job\n")
    listing = Listing(str(repo.path), below_top=False).copy()
    listing.admit(["worktrees/job/a.py", "worktrees/job/src/b.py"])
    walk = listing.walk([""])
    assert listing.files == set(walk.files) == {"a.py", "src/b.py"}
    assert "worktrees/job/src" not in walk.folders


def test_a_submodule_in_a_folder_called_worktrees_is_part_of_it(tmp_path):
    library = Repo.create(tmp_path / "library", {"b.py": ""})
    repo = Repo.create(tmp_path / "repo", {})
    repo.git("submodule", "add", library.path, "worktrees/library")
    assert "worktrees/library/b.py" in Listing(str(repo.path), below_top=False).files


@pytest.mark.parametrize(("language", "sources"), [("python", "shop"), ("typescript", "src")])
def test_it_makes_no_index_stale_and_gets_no_document(tmp_path, language, sources):
    repo = Repo.sample(tmp_path / "repo", language)
    repo.reindex()
    before = (repo / "index.scip").read_bytes()
    for place in (".claude/worktrees/one", "worktrees/two", f"{sources}/three"):
        repo.git("worktree", "add", place)
    repo.expect("fresh")
    repo.reindex("--force")
    assert (repo / "index.scip").read_bytes() == before


async def test_the_server_takes_no_notice_of_one_that_arrives(rig):
    async with serving(rig.path) as client:
        await client.shows("fresh")
        rig.git("worktree", "add", "worktrees/job")
        rig.write("worktrees/job/new.py", "")
        rig.write("a.py", "a=2\n")
        status = await client.shows("digest_mismatch")
        assert changes_of(status["report"]) == {"a.py": "modified"}
