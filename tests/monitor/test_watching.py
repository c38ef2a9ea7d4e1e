"""The running server notices every change, unasked."""

import asyncio
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.client import PATIENCE, serving
from tests.support.repos import Repo, outcome_of

POLLING = "index_health.watcher_polling"


async def at_commit(client, commit, branch):
    def reached():
        report = client.status()["report"]
        here = report["index_health"]["scip"]["current_commit"], report["details"]["scip"]["branch"]
        return here == (commit, branch)

    await client.until(reached, 4.5)


def watches_of(client):
    infos = Path(f"/proc/{client.process.pid}/fdinfo").iterdir()
    return sum(info.read_text().count("inotify wd") for info in infos if info.exists())


@pytest.mark.parametrize("layout", ["plain", "worktree", "reftable", "packed"])
async def test_commits_and_branch_switches_reach_the_status(rig, tmp_path, layout, request):
    if layout == "worktree":
        rig.git("worktree", "add", "-b", "start", tmp_path / "linked")
        rig = Repo(tmp_path / "linked")
        rig.reindex()
    elif layout == "reftable":
        request.getfixturevalue("new_git")
        shutil.rmtree(rig / ".git")
        rig = Repo.create(rig.path, {}, "--ref-format=reftable")
    elif layout == "packed":
        rig.git("pack-refs", "--all")
    start = rig.git("branch", "--show-current")
    async with serving(rig.path) as client:
        first = rig.commit()
        await at_commit(client, first, start)
        rig.git("switch", "--create", "deep/down/topic")
        await at_commit(client, first, "deep/down/topic")
        await at_commit(client, rig.commit("a.py", "a=2\n"), "deep/down/topic")
        await client.shows("commits_behind")
        rig.git("switch", start)
        await client.shows("fresh")
        revisions = [status["revision"] for status in client.statuses]
        assert revisions == sorted(set(revisions))


async def test_folders_that_come_and_go_reach_the_status(rig, tmp_path):
    rig.write("pkg/deep/m.py", "m=1\n")
    rig.reindex()
    async with serving(rig.path) as client:
        shutil.rmtree(rig / "pkg")
        await client.shows("digest_mismatch", {"pkg/deep/m.py": "deleted"})
        rig.write("pkg/deep/m.py", "m=1\n")
        await client.shows("fresh")
        (rig / "pkg").rename(rig / "moved")
        await client.shows(
            "digest_mismatch", {"pkg/deep/m.py": "deleted", "moved/deep/m.py": "added"}
        )
        (rig / "moved").rename(rig / "pkg")
        await client.shows("fresh")
        rig.write("pkg/deep/m.py", "m=2\n")
        await client.shows("digest_mismatch", {"pkg/deep/m.py": "modified"})
        rig.write("pkg/deep/m.py", "m=1\n")
        names = [f"x{number}/y/z.py" for number in range(100)]
        for name in names:
            rig.write(name, "")
        await client.shows("coverage_gap", dict.fromkeys(names, "added"))


async def test_the_workspace_itself_is_replaced_and_is_watched_again(rig, tmp_path):
    async with serving(rig.path) as client:
        rig.path.rename(tmp_path / "away")
        await client.shows("upstream_scip_unavailable")
        shutil.copytree(tmp_path / "away", rig.path)
        await client.shows("fresh", timeout=PATIENCE)
        rig.write("a.py", "a=2\n")
        await client.shows("digest_mismatch")


async def test_ignored_inputs_links_and_rules_are_watched(rig, stand_in, tmp_path):
    rig.write("gen/deep/g.py", "g=1\n")
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/target.txt").write_text("t=1")
    (rig / "link.py").symlink_to(tmp_path / "elsewhere/target.txt")
    rig.reindex()
    async with serving(rig.path) as client:
        shutil.rmtree(rig / "gen")
        await client.shows("digest_mismatch", {"gen/deep/g.py": "deleted"})
        rig.write("gen/deep/g.py", "g=1\n")
        await client.shows("fresh")
        rig.write("gen/other/h.py", "")
        rig.git("add", "--force", "gen/other/h.py")
        await client.shows("coverage_gap", {"gen/other/h.py": "added"})
        rig.git("rm", "--cached", "gen/other/h.py")
        await client.shows("fresh")
        (tmp_path / "elsewhere/target.txt").write_text("t=2")
        await client.shows("digest_mismatch", {"link.py": "modified"})
        rig.write(".gitignore", "")
        await client.shows("digest_mismatch", {"link.py": "modified", "gen/other/h.py": "added"})
        rig.write(".git/info/exclude", "h.py")
        await client.shows("digest_mismatch", {"link.py": "modified"})


async def test_installed_packages_reach_the_status_of_an_adopted_index(repo):
    repo.run("stamp", code=0)
    async with serving(repo.path) as client:
        repo.write(".venv/.gitignore", "*")
        packages = repo / ".venv/lib/python3.11/site-packages"
        (packages / "six-1.0.dist-info").mkdir(parents=True)
        await client.shows("digest_mismatch", {".venv": "added config"})
        shutil.rmtree(repo / ".venv/lib")
        await client.shows("fresh")


async def test_a_large_checkout_gives_a_handful_of_statuses(rig):
    names = [f"d{number % 50}/f{number}.py" for number in range(5000)]
    for text in ("old", "new"):
        for name in names:
            rig.write(name, text)
        rig.commit()
    rig.reindex()
    async with serving(rig.path) as client:
        seen = len(client.statuses)
        await asyncio.to_thread(rig.git, "checkout", "HEAD~")
        await client.shows("commits_behind", timeout=PATIENCE)
        await client.until(lambda: client.status()["report"]["details"]["scip"]["changed"] == 5000)
        assert len(client.status()["report"]["details"]["scip"]["changes"]) == 200
        assert len(client.statuses) - seen <= 10
    assert len(rig.report()["details"]["scip"]["changes"]) == 5000


@pytest.mark.parametrize("gap", [0.005, 0.05])
async def test_a_save_that_renames_the_file_away_first_never_shows_stale(rig, gap):
    async with serving(rig.path) as client:
        seen = len(client.statuses)
        (rig / "a.py").rename(rig / "a.py~")
        await asyncio.sleep(gap)  # This is the editor's pause, which is the case under test.
        rig.write("a.py", "a=1\n")
        await client.check()
        assert client.statuses[seen:] == []
        (rig / "a.py").unlink()
        await client.shows("digest_mismatch", {"a.py": "deleted"})


async def test_a_name_that_kills_the_watcher_does_not_end_the_watching(rig):
    name = os.fsdecode(b"\xff.py")
    async with serving(rig.path) as client:
        rig.write(name, "")
        await client.shows("coverage_gap", {name: "added"})
        rig.write("a.py", "a=2\n")
        await client.shows("digest_mismatch")


@pytest.mark.parametrize("cause", ["watch limit", "folder name", "asked for"])
async def test_polling_where_watching_is_impossible_still_finds_changes(rig, cause):
    options = {"env": {"SCIP_FRESH_POLL": "1"}} if cause == "asked for" else {}
    if cause == "folder name":
        (rig / os.fsdecode(b"\xff")).mkdir()
    elif cause == "watch limit":
        script = 'echo 1 > /proc/sys/user/max_inotify_watches && exec "$@"'
        options["wrapper"] = ["unshare", "--user", "--map-root-user", "sh", "-c", script, "sh"]
        if not shutil.which("unshare") or subprocess.call([*options["wrapper"], "true"]):
            pytest.skip("needs user namespaces")
    async with serving(rig.path, **options) as client:
        rig.write("a.py", "a=2\n")
        report = (await client.shows("digest_mismatch", timeout=PATIENCE))["report"]
        assert POLLING in report["warnings"]
        assert "polling" in report["details"]["scip"]["notes"][0]


async def test_a_workspace_opened_through_a_link_is_watched(rig, tmp_path):
    door = tmp_path / "door"
    door.symlink_to(rig.path)
    async with serving(door) as client:
        uri = await client.open(door / "a.py")
        rig.write("a.py", "a=2\n")
        status = await client.shows("digest_mismatch")
        assert status["workspace"] == status["root"] == door.as_uri()
        await client.marks(uri, "digest_mismatch")
        assert list(client.diagnostics) == [uri]


async def test_ignored_trees_get_no_watches(rig):
    for number in range(20_000):
        os.makedirs(rig / f"node_modules/p{number % 200}/{number}")
    rig.write(".gitignore", "node_modules/\n")
    async with serving(rig.path) as client:
        assert 0 < watches_of(client) < 40


async def test_an_index_rewritten_in_place_never_shows_broken(rig):
    content = (rig / "index.scip").read_bytes()
    async with serving(rig.path) as client:
        with open(rig / "index.scip", "wb", buffering=0) as index:
            await client.shows("provenance_unknown")
            index.write(content[:-3])
            assert outcome_of((await client.check())["report"]) == "provenance_unknown"
            index.write(content[-3:])
        await client.shows("fresh")
        assert "index_unreadable" not in {outcome_of(s["report"]) for s in client.statuses}
        rig.write("index.scip", content[:-3])
        await client.shows("index_unreadable")


async def test_the_servers_own_reads_cause_no_work(rig, tmp_path):
    log = tmp_path / "git.log"
    async with serving(rig.path, env={"GIT_TRACE": str(log)}) as client:
        rig.write("a.py", "a=2\n")
        await client.shows("digest_mismatch")
        await client.check()
        statuses, calls = len(client.statuses), log.read_text().count("--others")
        for value in range(3, 13):
            rig.write("a.py", f"a={value}\n")
            await client.until(lambda value=value: len(client.statuses) >= statuses + value - 2)
        assert log.read_text().count("--others") == calls
