"""Whatever stops a command, the user can go on from the editor."""

import asyncio
import shutil

from lsprotocol import types

from tests.support.client import PATIENCE, serving
from tests.support.repos import Repo

ON_SAVE = {"autoReindex": "onSave"}


async def test_a_quick_fix_returns_while_its_indexer_runs(rig, stand_in):
    rig.run("trust")
    rig.write("a.py", "a=2\n")
    gate = stand_in.pause()
    async with serving(rig.path) as client:
        uri = await client.open(rig / "a.py")
        [action] = await client.actions(uri, *await client.marks(uri, "digest_mismatch"))
        await client.apply(action)
        await asyncio.to_thread(gate.await_arrival)
        await asyncio.to_thread(gate.release)
        await client.shows("fresh", timeout=PATIENCE)


async def test_an_editor_that_cannot_ask_approves_through_a_code_action(rig, stand_in):
    rig.write("a.py", "a=2\n")
    async with serving(rig.path) as client:
        uri = await client.open(rig / "a.py")
        [mark] = await client.marks(uri, "digest_mismatch")
        await client.execute()
        await client.execute("scipFresh.trust", {"accept": "a guess"})
        assert stand_in.runs == 0
        await client.execute()
        approve, _ = await client.actions(uri, mark)
        assert approve.title.startswith("Approve and run: ") and "stand_in.py" in approve.title
        await client.apply(approve)
        await client.shows("fresh", timeout=PATIENCE)


async def test_cancelling_in_one_folder_starts_no_indexer_in_the_next(rig, stand_in, tmp_path):
    other = Repo(shutil.copytree(rig.path, tmp_path / "other"))
    gate = stand_in.pause()
    async with serving(rig.path, other.path) as client:
        client.answer = True
        await client.execute("scipFresh.trust")
        assert [str(other.path) in prompt for prompt in client.prompts] == [False, True]
        running = asyncio.ensure_future(client.execute("scipFresh.reindex", {"force": True}))
        await asyncio.to_thread(gate.await_arrival)
        await client.until(lambda: client.progress)
        params = types.WorkDoneProgressCancelParams(client.progress[0].token)
        client.lsp.window_work_done_progress_cancel(params)
        await running
        assert (stand_in.runs, client.messages) == (1, [])


async def test_a_cancelled_automatic_run_waits_for_the_next_change(rig, stand_in):
    rig.run("trust")
    gate = stand_in.pause()
    async with serving(rig.path, settings=ON_SAVE) as client:
        rig.write("a.py", "a=2\n")
        await asyncio.to_thread(gate.await_arrival)
        await client.execute("scipFresh.cancel")
        await client.shows("digest_mismatch", timeout=PATIENCE)
        stand_in.before("")
        assert not (await client.check())["busy"]
        rig.write("a.py", "a=3\n")
        await client.shows("fresh", timeout=PATIENCE)
        assert stand_in.runs == 2


async def test_turning_on_automatic_runs_asks_at_once_and_can_be_withdrawn(rig, stand_in):
    async with serving(rig.path) as client:
        client.answer = True
        client.set(**ON_SAVE)
        await client.until(lambda: client.prompts)
        rig.write("a.py", "a=2\n")
        await client.until(lambda: stand_in.runs)
        await client.shows("fresh", timeout=PATIENCE)
        await client.execute("scipFresh.revoke")
        rig.write("a.py", "a=3\n")
        await client.until(lambda: "automatic_not_approved" in str(client.status()))
        await client.check()
        assert (stand_in.runs, len(client.prompts)) == (1, 1)


async def test_opening_a_stale_project_asks_nothing_until_an_edit(rig):
    rig.write("a.py", "a=2\n")
    async with serving(rig.path, settings=ON_SAVE) as client:
        client.answer = True
        await client.until(lambda: "automatic_not_approved" in str(client.status()))
        await client.check()
        assert client.prompts == []
        rig.write("a.py", "a=3\n")
        await client.shows("fresh", timeout=PATIENCE)


async def test_accepting_automatic_runs_approves_no_unseen_command(rig, stand_in):
    async with serving(rig.path) as client:
        await client.execute("scipFresh.trust", {"accept": "automatic"})
        assert client.prompts == []
        client.answer = False
        await client.execute("scipFresh.reindex", {"force": True})
        assert (stand_in.runs, len(client.prompts)) == (0, 1)


async def test_a_save_shows_as_stale_only_if_its_re_index_fails(rig, stand_in):
    rig.run("trust")
    async with serving(rig.path, settings=ON_SAVE) as client:
        uri = await client.open(rig / "a.py")
        rig.write("a.py", "a=2\n")
        await client.until(lambda: client.status()["busy"])
        await client.shows("fresh", timeout=PATIENCE)
        at_rest = [status["report"] for status in client.statuses if not status["busy"]]
        assert {report["details"]["scip"]["state"] for report in at_rest} == {"fresh"}
        assert client.published == [(uri, [])]
        stand_in.before("sys.exit('out of cheese')")
        rig.write("a.py", "a=3\n")
        await client.marks(uri, "digest_mismatch")
        await client.until(lambda: "out of cheese" in str(client.status()))
        assert client.messages == []


async def test_unsaved_edits_bring_an_offer_to_save(rig, stand_in):
    rig.run("trust")
    rig.write("b.py", "b=1\n")
    async with serving(rig.path, buttons=True) as client:
        uri = await client.open(rig / "a.py", "a=2\n")
        await client.open(rig / ".gitignore", "no input")
        await client.execute()
        [offer] = client.notices
        assert (offer["steps"], offer["argument"]["save"]) == (["save", "skip_saving"], [uri])
        assert stand_in.runs == 0
        await client.execute("scipFresh.reindex", offer["argument"] | {"save": []})
        assert stand_in.runs == 1


async def test_a_refused_stamp_has_steps_and_no_advice_for_a_terminal(tmp_path):
    shop = Repo.sample(tmp_path / "shop", "python", index=True)
    shop.prepend("shop/cart.py", "\n")
    async with serving(shop.path, buttons=True) as client:
        await client.execute("scipFresh.stamp")
        [notice] = client.notices
        assert notice["steps"] == ["reindex", "stamp_commit", "stamp_anyway"]
        assert "--" not in notice["message"]
        await client.execute("scipFresh.stamp", notice["argument"] | {"commit": "HEAD"})
        await client.shows("digest_mismatch", {"shop/cart.py": "modified"})


async def test_a_long_failure_keeps_its_last_line_and_offers_the_log(rig, stand_in):
    rig.run("trust")
    stand_in.before("print(('noise ' * 40 + '\\n') * 50 + 'try `make` first'); sys.exit(1)")
    async with serving(rig.path, buttons=True) as client:
        await client.execute("scipFresh.reindex", {"force": True})
        [notice] = client.notices
        assert 'try "make" first' in notice["message"] and len(notice["message"]) < 500
        assert notice["steps"][0] == "open_log"
        assert notice["file"].startswith((rig / ".scip-fresh/logs").as_uri())


async def test_a_file_that_changed_under_the_editor_is_not_offered_for_saving(rig, stand_in):
    rig.run("trust")
    async with serving(rig.path, buttons=True) as client:
        uri = await client.open(rig / "a.py")
        rig.write("a.py", "a=2\n")
        [action] = await client.actions(uri, *await client.marks(uri, "digest_mismatch"))
        await client.execute()
        assert (action.title, client.notices, stand_in.runs) == ("Re-index now", [], 1)
