"""The monitor in this process, on a clock that the test sets."""

import logging
import os
from queue import SimpleQueue

import pytest

from scip_fresh.monitor.monitor import Monitor
from scip_fresh.monitor.pacing import Pacing
from tests.support.client import PATIENCE


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def watched(rig):
    clock, updates = Clock(), SimpleQueue()
    monitor = Monitor(str(rig.path), updates.put, None, clock=clock)
    yield monitor, clock, updates
    monitor.stop()


def test_a_change_with_no_event_is_found_by_the_timer_and_the_log_says_so(
    rig, tmp_path, watched, caplog
):
    monitor, clock, updates = watched
    caplog.set_level(logging.DEBUG, "scip_fresh")
    os.link(rig / "a.py", tmp_path / "back door")
    monitor.check().result()
    (tmp_path / "back door").write_text("a=2\n")
    clock.now = 30
    monitor.remark("index_health.wake_up", None)
    while updates.get(timeout=PATIENCE).report.details["scip"].state != "stale":
        pass
    assert "Rescanning, because the timer ran out." in caplog.messages


def test_however_slow_a_rescan_is_the_next_comes_within_20_seconds_at_10000_files():
    clock = Clock()
    pacing = Pacing(clock)
    clock.now = 3
    pacing.rescanned(0, 10_000, watching=True)
    assert pacing.rescan_at == 23


def test_an_old_snapshot_keeps_its_answers(rig, watched):
    monitor, _, _ = watched
    [before] = monitor.check().result().snapshot.judgements
    rig.commit("b.py", "b=1\n")
    [after] = monitor.check().result().snapshot.judgements
    assert (before.is_source("b.py"), before.changes, before.committed) == (False, {}, set())
    assert (after.is_source("b.py"), after.committed, after.distance.n) == (True, {"b.py"}, 1)


def test_a_copy_of_the_workspace_changes_nothing_in_the_monitors(rig, watched):
    monitor, _, _ = watched
    copy = monitor.copy_workspace()
    copy.tree.listing.files.clear()
    copy.tree.digests.known["a.py"] = "other"
    second = monitor.copy_workspace()
    assert "a.py" in second.tree.listing.files
    assert second.settled().report().details["scip"].state == "fresh"
