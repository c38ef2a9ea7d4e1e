"""A run and its failure are in every report, whichever process makes it."""

import asyncio

import pytest

from scip_fresh.model.coverage import Gap
from scip_fresh.reindex.causes import cause_of
from tests.support.client import serving


def details_of(client):
    return client.status()["report"]["details"]["scip"]


def test_a_failure_is_shown_until_a_run_succeeds(rig, stand_in):
    rig.write("a.py", "a=2\n")
    stand_in.before(
        "print('starting'); sys.exit(f'error: cannot open {output} for {os.getcwd()}/a.py')"
    )
    error = rig.run("reindex", code=3).stderr
    failure = rig.expect("digest_mismatch")["last_failure"]
    assert failure["summary"].startswith("error: cannot open (a temporary file) for a.py")
    assert "starting" in (rig / failure["log"]).read_text()
    assert failure["summary"] in rig.run("check").stdout
    assert failure["summary"] in error and ".scip-fresh/work" not in error
    stand_in.before("")
    rig.reindex()
    assert rig.expect("fresh")["last_failure"] is None


def test_a_failure_before_the_indexer_starts_has_no_log(rig, stand_in):
    rig.configure(stand_in.index | {"command": ["no-such-indexer", "{output}"]})
    rig.run("reindex", code=3)
    failure = rig.report()["details"]["scip"]["last_failure"]
    assert ("no-such-indexer" in failure["summary"], failure["log"]) == (True, None)


@pytest.mark.parametrize("ending", ["fails", "is killed"])
async def test_the_server_follows_another_processes_run(rig, stand_in, ending):
    gate = stand_in.pause()
    stand_in.after("sys.exit('out of cheese')")
    async with serving(rig.path) as client:
        await client.shows("fresh")
        with rig.start("reindex", "--force") as process:
            await asyncio.to_thread(gate.await_arrival)
            try:
                await client.until(lambda: details_of(client)["running"])
                assert rig.expect("fresh")["running"]
            finally:
                gate.release() if ending == "fails" else process.kill()
        await client.until(lambda: not details_of(client)["running"])
        assert ("out of cheese" in str(details_of(client)["last_failure"])) == (ending == "fails")


@pytest.mark.parametrize(
    ("output", "start"),
    [
        ("", ""),
        ("working\ngave up", "gave up"),
        ("  throw error;\nTypeError: x is null\n    at f (a.js:1)\nNode.js v22.0.0", "TypeError"),
        ("Traceback (most recent call last):\n  raise Error\nKeyError: 'a'", "KeyError"),
        ("a.ts(1,1): error TS1005: bad\nerror: no files got indexed", "a.ts(1,1)"),
        ("FATAL ERROR: JavaScript heap out of memory", "The indexer ran out of memory: raise"),
    ],
)
def test_the_cause_is_picked_from_the_output(output, start):
    assert cause_of(output.splitlines(), []).startswith(start)


def test_missing_dependencies_come_before_what_the_indexer_says():
    summary = "dependencies are not installed: run `npm install`"
    gap = Gap(cause="dependencies_missing", count=0, paths=(), summary=summary)
    assert cause_of(["error TS6053: File not found."], [gap]) == summary
