"""Indexes whose project or file has gone, and projects that have no index."""

import json
import shutil

from scip_fresh.model.names import SCIP_SLICE, SLICE_INDEX
from tests.support.repos import Repo
from tests.workspace.test_projects import monorepo, states


def test_a_project_whose_last_source_goes_gets_an_empty_index(repo):
    (repo / "a.py").unlink()
    repo.expect("digest_mismatch", {"a.py": "deleted"})
    assert "index is empty" in repo.reindex().stderr
    repo.expect("fresh")
    repo.write("a.py", "a=1\n")
    repo.report(code=1)
    repo.reindex()
    assert b"a.py" in (repo / "index.scip").read_bytes()


def test_neither_a_sibling_nor_a_fixture_is_taken_for_its_source(tmp_path, stand_in):
    repo = monorepo(tmp_path, stand_in, ["app", "emptied"])
    repo.reindex()
    (repo / "emptied/fixtures").mkdir()
    (repo / "emptied/b.py").rename(repo / "emptied/fixtures/b.py")
    assert "index is empty" in repo.reindex().stderr


def test_a_command_that_fails_over_no_sources_leaves_an_empty_index(rig, stand_in):
    (rig / "a.py").unlink()
    stand_in.before("sys.exit('no files to index')")
    assert "index is empty" in rig.reindex().stderr
    rig.expect("fresh")


def test_an_index_whose_project_is_gone_is_mentioned_until_it_is_forgotten(tmp_path, stand_in):
    repo = monorepo(tmp_path, stand_in, ["app", "emptied", "removed"])
    repo.reindex()
    repo.git("rm", "-r", "emptied")
    shutil.rmtree(repo / "removed")
    shown = repo.reindex().stdout
    assert "gone: emptied/index.scip, removed/index.scip" in shown and "scip-fresh forget" in shown
    for name in ("emptied/index.scip", "removed"):
        repo.run("forget", name, code=0)
    assert (states(repo), repo.report()["warnings"]) == ({"app/index.scip": "fresh"}, [])


def test_a_project_with_no_index_is_data_with_its_failure(tmp_path, stand_in):
    repo = monorepo(tmp_path, stand_in, ["one", "two"])
    stand_in.before("if os.getcwd().endswith('one'): sys.exit('out of cheese')")
    repo.run("reindex", code=3)
    details = repo.report()["details"]["two/index.scip"]
    [project] = details["unindexed_projects"]
    assert [(d["root"], d["language"]) for d in (details, project)] == [
        ("two", "python"),
        ("one", "python"),
    ]
    assert project["last_failure"]["summary"].startswith("out of cheese")


def test_the_file_of_a_fresh_slice_can_be_built(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "typescript")
    fields = {"files_indexed": 4, "files_in_repo": 4, "indexer_errors": 0}
    fields |= {"last_indexed_commit": repo.git("rev-parse", "HEAD")}
    repo.write(SCIP_SLICE, json.dumps(fields | {"last_indexed_at": "2026-01-01T00:00:00+00:00"}))
    repo.expect("fresh")
    repo.reindex()
    assert b"src/cart.ts" in (repo / SLICE_INDEX).read_bytes()


def test_a_command_whose_documents_have_no_files_is_still_run(rig, stand_in):
    rig.configure(stand_in.index | {"inputs": ["pyproject.toml"]})
    stand_in.after("Path(output).write_bytes(encode_metadata() + encode_document('virtual.py'))")
    for text in ("a = 1", "a = 2"):
        rig.write("pyproject.toml", text)
        rig.run("reindex")
        assert b"virtual.py" in (rig / "index.scip").read_bytes()
