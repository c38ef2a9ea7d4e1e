"""Changes are found by polling wherever watchfiles itself would poll."""

import platform

import pytest

from scip_fresh.monitor.polling import reason_to_poll
from tests.support.client import PATIENCE, serving

WSL = "5.15.167.4-microsoft-standard-WSL2"


@pytest.mark.parametrize(
    ("kernel", "forced", "reason"),
    [
        ("6.1.0-amd64", "", None),
        (WSL, "", "WSL sends no events for files that Windows changes"),
        (WSL, "false", None),
        ("6.1.0-amd64", "1", "WATCHFILES_FORCE_POLLING is set"),
    ],
)
def test_wsl_polls_unless_told_not_to(monkeypatch, kernel, forced, reason):
    machine = platform.uname_result("Linux", "host", kernel, "1", "x86_64")
    monkeypatch.setattr(platform, "uname", lambda: machine)
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", forced)
    assert reason_to_poll() == reason


async def test_a_server_that_polls_says_why_and_still_sees_an_edit(rig):
    async with serving(rig.path, env={"WATCHFILES_FORCE_POLLING": "1"}) as client:
        rig.write("a.py", "a=2\n")
        status = await client.shows("digest_mismatch", {"a.py": "modified"}, timeout=PATIENCE)
    assert "index_health.watcher_polling" in status["report"]["warnings"]
    assert "since WATCHFILES_FORCE_POLLING is set" in str(status["report"])
