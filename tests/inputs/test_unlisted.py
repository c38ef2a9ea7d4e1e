"""Inputs that git's list of files does not show: ignored ones, and those behind a link."""

import shutil

import pytest

from scip_fresh.files.folder_links import MOST_ENTRIES, files_behind
from tests.support.client import serving
from tests.support.repos import Repo


def test_a_rust_module_that_is_generated_later_makes_the_index_stale(tmp_path, stand_in):
    files = {"Cargo.toml": "", "src/lib.rs": "pub mod gen;", "a.py": "", ".gitignore": "gen.rs\n"}
    repo = Repo.create(tmp_path / "repo", files)
    repo.configure({"indexer": "rust-analyzer", "command": stand_in.index["command"]})
    repo.reindex()
    repo.write("src/gen.rs", "fn f() {}\n")
    repo.expect("coverage_gap", {"src/gen.rs": "added"})


def test_a_kept_index_that_lacks_an_ignored_document_is_not_restored(rig):
    rig.write("gen/g.py", "g=1\n")
    rig.reindex("--force")
    rig.write("gen/g.py", "g=2\n")
    assert "Restored" not in rig.reindex().stderr
    rig.write("gen/g.py", "g=3\n")
    rig.expect("digest_mismatch", {"gen/g.py": "modified"})


async def test_a_link_that_brings_sources_in_makes_them_inputs(rig, tmp_path):
    shared = Repo(tmp_path / "shared")
    shared.write("deep/m.py", "m=1\n")
    Repo(tmp_path / "data").write("table.csv", "1\n")
    rig.write("own/b.py", "b=1\n")
    rig.reindex()
    async with serving(rig.path) as client:
        for name, target in {"loop": ".", "up": "..", "alias": "own", "data": "../data"}.items():
            (rig / name).symlink_to(target)
        rig.expect("fresh")
        (rig / "lib").symlink_to(shared.path)
        await client.shows("coverage_gap", {"lib/deep/m.py": "added"})
        rig.reindex()
        await client.shows("fresh")
        shared.write("deep/m.py", "m=2\n")
        await client.shows("digest_mismatch", {"lib/deep/m.py": "modified"})
        (rig / "lib").unlink()
        await client.shows("digest_mismatch", {"lib/deep/m.py": "deleted"})


def test_a_link_to_a_huge_folder_is_given_up(tmp_path):
    for folder, count in (("small", 2), ("huge", MOST_ENTRIES)):
        (tmp_path / folder).mkdir()
        for number in range(count):
            (tmp_path / folder / str(number)).touch()
    found = files_behind(str(tmp_path), ["small", "huge"], lambda folder: False)
    assert sorted(found) == ["small/0", "small/1"]
    (tmp_path / "huge/one more").touch()
    assert files_behind(str(tmp_path), ["huge", "small"], lambda folder: False) == found


@pytest.mark.parametrize("place", ["configured", "user", "nested"])
async def test_ignore_rules_outside_gitignore_are_watched(rig, tmp_path, monkeypatch, place):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    rules = {"configured": "../rules", "user": "../config/git/ignore"}.get(place)
    if place == "configured":
        rig.git("config", "core.excludesFile", rules)
    elif place == "nested":
        rules = Repo.create(rig / "sub", {}).path / ".git/info/exclude"
    rig.write(rules, "skip_b.py\n")
    rig.write("sub/skip_b.py", "b=1\n")
    async with serving(rig.path) as client:
        await client.shows("fresh")
        rig.write(rules, "")
        await client.shows("coverage_gap", {"sub/skip_b.py": "added"})


async def test_a_link_in_the_middle_of_a_chain_is_watched(rig):
    rig.write("one.txt", "v=1\n")
    rig.write("two.txt", "v=2\n")
    (rig / "current").symlink_to("one.txt")
    (rig / "v.py").symlink_to("current")
    rig.reindex()
    async with serving(rig.path) as client:
        (rig / "next").symlink_to("two.txt")
        (rig / "next").replace(rig / "current")
        await client.shows("digest_mismatch", {"v.py": "modified"})


async def test_a_tracked_file_in_an_ignored_folder_is_watched(rig):
    async with serving(rig.path) as client:
        rig.write("gen/x.lock", "1")
        rig.git("add", "--force", "gen/x.lock")
        await client.shows("coverage_gap", {"gen/x.lock": "added"})
        shutil.rmtree(rig / "gen")
        await client.shows("fresh")
        rig.write("gen/x.lock", "2")
        await client.shows("coverage_gap", {"gen/x.lock": "added"})
