"""Folders, requests and the ways that a server ends."""

import json
import subprocess

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from tests.support.client import serving
from tests.support.repos import SCIP_FRESH, outcome_of


async def test_several_folders_each_get_their_own_status(repo, rig):
    (repo / "sub").mkdir()
    async with serving(repo.path, repo / "sub") as client:
        assert client.status(repo / "sub")["root"] == repo.path.as_uri()
        client.change_folders(added=[rig.path], removed=[repo.path])
        rig.write("a.py", "a=2\n")
        repo.write("b.py", "")
        await client.shows("digest_mismatch", folder=rig.path)
        await client.shows("coverage_gap", folder=repo / "sub")
        assert outcome_of(client.status(repo.path)["report"]) == "fresh"
        with pytest.raises(JsonRpcInvalidParams):
            await client.check(workspace=repo.path.as_uri())


async def test_a_check_sees_every_earlier_write_and_agrees_with_the_command_line(rig):
    async with serving(rig.path) as client:
        for number in range(1, 31):
            rig.write("a.py", f"a={number % 2}\n")
            status = await client.check()
            assert outcome_of(status["report"]) == ("fresh" if number % 2 else "digest_mismatch")
        assert status == client.status()
        assert status["report"] == rig.report()


async def test_a_bad_configuration_is_shown_and_outlived(rig, stand_in):
    async with serving(rig.path) as client:
        rig.write("scip-fresh.toml", "[[index]]\ncomand = 1")
        status = await client.shows("config_invalid")
        assert "comand" in status["report"]["details"]["scip"]["summary"]
        rig.configure(stand_in.index)
        await client.shows("fresh")


@pytest.mark.parametrize(("ending", "code"), [("exit", 1), ("end of input", 0), ("editor dies", 1)])
def test_endings_without_shutdown_end_the_server(repo, ending, code):
    def send(**message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        server.stdin.flush()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen(["cat"], **pipes) as editor,
        subprocess.Popen([*SCIP_FRESH, "server"], **pipes) as server,
    ):
        params = {"processId": editor.pid, "rootUri": repo.path.as_uri(), "capabilities": {}}
        send(id=1, method="initialize", params=params)
        assert server.stdout.readline().startswith(b"Content-Length")
        if ending == "exit":
            send(method="exit")
        elif ending == "end of input":
            server.stdin.close()
        else:
            editor.communicate()
        assert server.wait(30) == code


@pytest.mark.parametrize("leaver", ["x", "y"])
async def test_folders_that_come_to_lie_in_different_workspaces_are_judged_apart(rig, leaver):
    rig.write("x/x.py", "")
    rig.write("y/y.py", "")
    rig.reindex()
    stayer = rig / ("y" if leaver == "x" else "x")
    async with serving(rig / "x", rig / "y") as client:
        rig.write(f"{leaver}/scip-fresh.toml", "")
        rig.write("a.py", "a=2\n")
        await client.shows("upstream_scip_unavailable", folder=rig / leaver)
        await client.shows("digest_mismatch", folder=stayer)
        assert (await client.check(workspace=stayer.as_uri()))["root"] == rig.path.as_uri()
        revisions = [s["revision"] for s in client.statuses if s["workspace"].endswith("/y")]
        assert revisions == sorted(set(revisions))


async def test_a_folder_whose_link_is_pointed_elsewhere_is_followed_there(rig, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "current").symlink_to(rig.path)
    async with serving(tmp_path / "current") as client:
        (tmp_path / "next").symlink_to("empty")
        (tmp_path / "next").replace(tmp_path / "current")
        await client.shows("upstream_scip_unavailable")


async def test_a_folder_that_does_not_exist_is_named_in_a_message(tmp_path):
    async with serving(tmp_path / "gone") as client:
        await client.execute()
        assert "Check that it exists" in client.messages[0].message


async def test_another_servers_settings_change_nothing(rig):
    rig.write("a.py", "a=2\n")
    async with serving(rig.path, settings={"diagnostics": {"severity": "off"}}) as client:
        other = types.DidChangeConfigurationParams({"python": {"x": 1}})
        client.lsp.workspace_did_change_configuration(other)
        assert client.diagnostics[await client.open(rig / "a.py")] == []
