"""Commands, trust, cancellation and automatic re-indexing."""

import asyncio
import json
import shlex
import shutil
import signal

import psutil
import pytest
from lsprotocol import types

from tests.support.client import PATIENCE, serving
from tests.support.repos import Repo, outcome_of

STOPS = {
    "request": lambda client, rig: client.lsp.protocol.notify(
        types.CANCEL_REQUEST, types.CancelParams("execute")
    ),
    "restrict": lambda client, rig: client.set(trusted=False),
    "close": lambda client, rig: client.change_folders(removed=[rig.path]),
}
AT_ONCE = {"autoReindex": "onIdle", "autoReindexDelay": 0.2}


async def test_a_command_runs_only_once_approved_and_until_it_changes(rig, stand_in):
    rig.write("a.py", "a=2\n")
    async with serving(rig.path) as client:
        await client.execute()
        assert "scip-fresh trust" in client.messages[0].message
        client.answer = False
        await client.execute()
        assert shlex.join(stand_in.index["command"]) in client.prompts[-1]
        assert stand_in.runs == 0
        client.answer = True
        await client.execute()
        await client.execute("scipFresh.reindex", {"force": True})
        assert (stand_in.runs, len(client.prompts)) == (2, 3)
        client.answer = False
        rig.configure(stand_in.index | {"command": [*stand_in.index["command"], "\u202e"]})
        await client.execute()
        assert (stand_in.runs, "\\u202e" in client.prompts[3]) == (2, True)


async def test_approval_belongs_to_the_user_and_the_place(rig, stand_in, tmp_path):
    before = rig.contents()
    assert shlex.join(stand_in.index["command"]) in rig.run("trust", code=0).stdout
    assert rig.contents() == before
    copy = shutil.copytree(rig.path, tmp_path / "copy")
    async with serving(rig.path, copy) as client:
        await client.execute("scipFresh.reindex", {"force": True})
        assert (stand_in.runs, len(client.prompts)) == (1, 1)
        rig.run("trust", "--revoke", code=0)
        await client.execute("scipFresh.reindex", {"force": True, "workspace": rig.path.as_uri()})
        assert (stand_in.runs, len(client.prompts)) == (1, 2)


async def test_restricted_mode_runs_nothing(rig, stand_in):
    rig.run("trust")
    rig.write("a.py", "a=2\n")
    async with serving(rig.path, settings=AT_ONCE | {"trusted": False}) as client:
        uri = await client.open(rig / "a.py")
        [mark] = await client.marks(uri, "digest_mismatch")
        client.set(autoReindex="not a mode")
        await client.execute()
        assert (list(await client.actions(uri, mark)), stand_in.runs) == ([], 0)
        client.set(**AT_ONCE, trusted=True)
        await client.shows("fresh", timeout=PATIENCE)


@pytest.mark.parametrize("how", ["cancel", "request", "restrict", "close", "shutdown", "kill"])
async def test_stopping_a_run_keeps_the_old_index(rig, stand_in, how):
    rig.run("trust")
    rig.write("a.py", "a=2\n")
    gate = stand_in.pause("print('halfway', flush=True)")
    async with serving(rig.path) as client:
        running = client.start("execute")
        await asyncio.to_thread(gate.await_arrival)
        indexer = psutil.Process(stand_in.pids[0])
        await client.until(lambda: "halfway" in str(client.progress[-1:]))
        assert (await client.check())["busy"]
        if how == "cancel":
            params = types.WorkDoneProgressCancelParams(client.progress[0].token)
            client.lsp.window_work_done_progress_cancel(params)
            await running
            assert (await client.shows("digest_mismatch")) and not client.messages
        elif how in STOPS:
            STOPS[how](client, rig)
            await asyncio.to_thread(indexer.wait, 20)
        elif how == "kill":
            client.process.kill()
            await client.process.wait()
    await asyncio.gather(running, return_exceptions=True)
    indexer.wait(20)
    rig.expect("digest_mismatch")


@pytest.mark.parametrize("how", STOPS)
async def test_approval_that_comes_too_late_runs_nothing(rig, stand_in, how):
    rig.write("a.py", "a=2\n")
    async with serving(rig.path) as client:
        client.answer = lambda: STOPS[how](client, rig) or True
        await asyncio.gather(client.start("execute"), return_exceptions=True)
    assert (len(client.prompts), stand_in.runs) == (1, 0)


async def test_a_command_that_changes_during_the_prompt_is_asked_about_again(rig, stand_in):
    rig.write("a.py", "a=2\n")
    changed = stand_in.index | {"command": [*stand_in.index["command"], "new"]}
    async with serving(rig.path) as client:
        client.answer = lambda: rig.configure(changed) or True
        await asyncio.gather(client.execute(), client.execute())
        await client.shows("fresh")
    assert (len(client.prompts), stand_in.runs) == (2, 1)


async def test_a_failure_and_a_hand_off_are_shown(rig, stand_in, tmp_path):
    rig.run("trust")
    stand_in.before("sys.exit('out of cheese')")
    other = Repo.create(tmp_path / "other", {"main.cob": ""})
    async with serving(rig.path, other.path) as client:
        await client.execute("scipFresh.reindex", {"force": True})
        [message] = client.messages
        assert "out of cheese" in message.message and message.type == types.MessageType.Error
        await client.execute("scipFresh.reindex", {"workspace": other.path.as_uri()})
        [note] = await client.until(lambda: client.opened)
        assert client.messages[1].message.startswith("other could not be indexed. No indexer fits")
        assert note.startswith((other / ".scip-fresh/handoff").as_uri())


async def test_stamp_adopts_an_index(tmp_path):
    repo = Repo.sample(tmp_path / "repo", "python", index=True)
    async with serving(repo.path) as client:
        await client.execute("scipFresh.stamp")
        assert (await client.shows("fresh"))["report"]["details"]["scip"]["adopted"]


async def test_automatic_mode_runs_once_at_low_priority_with_a_tracked_index(rig, stand_in):
    rig.git("add", "--force", "index.scip")
    rig.write(".git/info/exclude", "")
    stand_in.before("(home / 'nice').write_text(str(os.nice(0)))")
    async with serving(rig.path, settings=AT_ONCE) as client:
        client.answer = True
        await client.execute("scipFresh.trust")
        for value in (2, 3):
            rig.write("a.py", f"a={value}\n")
            await client.shows("digest_mismatch")
            await client.shows("fresh", timeout=PATIENCE)
        assert (stand_in.runs, (stand_in.home / "nice").read_text()) == (2, "19")


async def test_automatic_mode_backs_off_quietly_after_a_failure(rig, stand_in, tmp_path):
    clock = Repo(shutil.copytree(rig.path, tmp_path / "clock"))
    stand_in.before("if os.getcwd().endswith('rig'): sys.exit(1)")
    for repo in (rig, clock):
        repo.run("trust")
    async with serving(rig.path, clock.path, settings=AT_ONCE) as client:
        for value in (2, 3, 4):
            for repo in (rig, clock):
                repo.write("a.py", f"a={value}\n")
            await client.shows("digest_mismatch", folder=clock.path)
            await client.shows("fresh", folder=clock.path, timeout=PATIENCE)
        assert (stand_in.runs, client.messages) == (4, [])


@pytest.mark.parametrize("operation", ["rebase", "merge", "bisect"])
async def test_automatic_mode_waits_for_git(rig, stand_in, tmp_path, operation):
    clock = Repo(shutil.copytree(rig.path, tmp_path / "clock"))
    rig.git("switch", "--create", "other")
    rig.commit("a.py", "a=2\n")
    rig.git("switch", "main")
    rig.commit("a.py", "a=3\n")
    rig.git(operation, "start" if operation == "bisect" else "other", check=False)
    for repo in (rig, clock):
        repo.run("trust")
    async with serving(rig.path, clock.path, settings={"autoReindex": "onHeadChange"}) as client:
        # A workspace that goes stale later is re-indexed, so the first has had its chance.
        clock.commit("a.py", "a=9\n")
        await client.shows("commits_behind", folder=clock.path)
        await client.shows("fresh", folder=clock.path, timeout=PATIENCE)
        assert stand_in.runs == 1
        rig.git(operation, "reset" if operation == "bisect" else "--abort")
        await client.shows("fresh", folder=rig.path, timeout=PATIENCE)


def test_watch_reindexes_once_it_is_approved(rig, stand_in):
    rig.write("a.py", "a=2\n")
    with rig.start("watch", "--json", "--reindex", "--delay", "0.1") as watch:
        reports = map(json.loads, watch.stdout)
        assert any("index_health.automatic_not_approved" in r["warnings"] for r in reports)
        assert stand_in.runs == 0
        rig.run("trust")
        assert "fresh" in map(outcome_of, reports)
        watch.send_signal(signal.SIGINT)
    assert stand_in.runs == 1
