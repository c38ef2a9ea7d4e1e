"""Updates through the real server."""

import sys

import psutil

from benchmarks.wire import Connection


def test_an_update_costs_one_rescan_and_its_indexer_ends_with_the_server(
    project, monkeypatch, capfd
):
    monkeypatch.setenv("SCIP_FRESH_DEBUG", "1")
    with Connection(project.path, [sys.executable, "-m", "scip_fresh", "server"]) as server:
        for number in range(2):
            server.request("scipFresh/check", {})
            project.write("src/extra.ts", f"export const a = {number}")
            server.status(lambda details: details["state"] == "stale")
            capfd.readouterr()
            server.ask("workspace/executeCommand", {"command": "scipFresh.reindex"})
            server.status(
                lambda details: (details["state"], details["built"]) == ("fresh", "updated")
            )
        rescans = [line for line in capfd.readouterr().err.splitlines() if "Rescan" in line]
        assert [line for line in rescans if "timer" not in line] == [
            "DEBUG:scip_fresh.monitor.monitor:Rescanning, because a check was asked for."
        ]
        [indexer] = [each for each in server.process.children() if "node" in each.name()]
    _, left = psutil.wait_procs([indexer], timeout=5)
    assert not left or indexer.status() == psutil.STATUS_ZOMBIE
