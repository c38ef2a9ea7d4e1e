"""Derived files that are not SCIP indexes."""

import re

import pytest

from tests.support.client import serving
from tests.support.repos import Repo


def copy_of(source, path, inputs=None):
    command = ["cp", source, "{output}"]
    return {"kind": "artifact", "path": path, "command": command, "inputs": inputs or [source]}


@pytest.fixture
def plain(tmp_path):
    return Repo.create(tmp_path / "plain", {"in.txt": "1", ".gitignore": "secret.json\n"})


def test_an_input_that_is_spelled_out_counts_even_if_ignored(plain):
    plain.write("secret.json", "1")
    plain.configure(copy_of("secret.json", "out", ["*.txt", "secret.json"]))
    plain.reindex()
    plain.write("secret.json", "2")
    plain.expect("digest_mismatch", {"secret.json": "modified"}, name="out")


def test_inputs_that_were_edited_to_match_nothing_make_the_index_stale(plain):
    command = {"command": ["sh", "-c", "cat *.txt > {output}"]}
    plain.configure(copy_of("in.txt", "out") | command)
    plain.reindex()
    plain.configure(copy_of("in.txt", "out", ["*.text"]) | command)
    plain.expect("digest_mismatch", name="out")
    assert "match no file" in plain.run("reindex", code=2).stderr


async def test_a_chain_is_rebuilt_in_one_step(rig, stand_in):
    rig.configure(copy_of("dump", "api"), copy_of("index.scip", "dump"), stand_in.index)
    rig.reindex()
    rig.write("a.py", "a=2\n")
    rig.reindex()
    assert b"a=2" in (rig / "api").read_bytes()
    rig.write("a.py", "a=3\n")
    rig.run("trust")
    async with serving(rig.path) as client:
        await client.execute()
    assert b"a=3" in (rig / "api").read_bytes()
    rig.report(code=0)


def test_a_file_that_was_made_by_hand_is_kept_when_it_is_replaced(plain):
    plain.write("NOTES", "precious")
    plain.configure(copy_of("in.txt", "NOTES"))
    [copy] = re.findall(r"is now (\S+)\.$", plain.reindex().stderr, re.MULTILINE)
    plain.write("in.txt", "2")
    assert "is now" not in plain.reindex().stderr
    assert ((plain / copy).read_text(), (plain / "NOTES").read_text()) == ("precious", "2")


def test_a_link_among_the_inputs_counts_by_its_target(plain):
    plain.write("lib/l.txt", "1")
    plain.write("src/a.txt", "1")
    (plain / "src/lib").symlink_to("../lib")
    plain.configure(copy_of("src/lib/l.txt", "out", ["/src/"]))
    plain.reindex()
    plain.write("lib/l.txt", "2")
    plain.expect("digest_mismatch", {"src/lib/l.txt": "modified"}, name="out")


def test_an_artifact_is_only_as_fresh_as_what_it_is_built_from(rig, stand_in):
    rig.configure(copy_of("dump", "api"), copy_of("index.scip", "dump"), stand_in.index)
    rig.reindex()
    rig.write("a.py", "a=2\n")
    assert "built from dump" in rig.expect("digest_mismatch", name="api")["summary"]
    rig.reindex("api")
    assert b"a=2" in (rig / "api").read_bytes()
    rig.report(code=0)


def test_an_index_that_an_artifact_takes_is_built_for_it(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "typescript")
    repo.configure(copy_of("index.scip", "dump"))
    repo.reindex()
    assert (repo / "dump").read_bytes() == (repo / "index.scip").read_bytes()


def test_an_artifact_outside_the_workspace_is_only_ever_read(plain, tmp_path):
    plain.env = {"HOME": str(tmp_path / "home")}
    database = tmp_path / "home/.cache/reader.db"
    database.parent.mkdir(parents=True)
    outside = copy_of("in.txt", "~/.cache/reader.db") | {"name": "db"}
    plain.configure(outside)
    assert "never writes" in plain.run("check", code=2).stderr
    plain.configure(outside | {"command": ["cp", "in.txt", str(database)]})
    plain.expect("upstream_scip_unavailable", name="db")
    for text in ("2", "1", "2"):
        plain.write("in.txt", text)
        plain.reindex()
        assert database.read_text() == text
    plain.write("in.txt", "3")
    plain.expect("digest_mismatch", {"in.txt": "modified"}, name="db")
    written = database.stat()
    plain.configure(outside | {"command": ["true"]})
    assert "wrote no file" in plain.run("reindex", code=3).stderr
    assert (list(database.parent.iterdir()), database.stat().st_ctime_ns) == (
        [database],
        written.st_ctime_ns,
    )
