"""When automatic runs start, with a real monitor and the stand-in indexer."""

import threading
from queue import SimpleQueue

import pytest

from scip_fresh.monitor.automatic import Automatic
from scip_fresh.monitor.monitor import Monitor
from scip_fresh.reindex.reindex import reindex
from scip_fresh.reindex.runner import Control

# Well under the shortest back-off, which is 30 seconds.
PATIENCE = 25


class OnSave:
    def __init__(self, rig):
        rig.run("trust")
        self.updates = SimpleQueue()
        self.before = self.after = lambda: None
        self.cancel = threading.Event()
        self.runs = 0
        self.monitor = Monitor(str(rig.path), self._publish, None)
        self.automatic = Automatic(self.monitor, self._reindex)
        self.automatic.configure("onSave", 3600)

    def shows(self, state, busy=False):
        while True:
            update = self.updates.get(timeout=PATIENCE)
            if (update.report.details["scip"].state, update.busy) == (state, busy):
                return update

    def _publish(self, update):
        self.automatic.observe(update)
        self.updates.put(update)

    def _reindex(self, targets):
        self.runs += 1
        control = Control(lambda text: None, lambda *progress: None, self.cancel)
        with self.monitor.busy():
            self.before()
            reindex(self.monitor.copy_workspace(), targets, control)
            self.after()


@pytest.fixture
def on_save(rig):
    following = OnSave(rig)
    following.shows("fresh")
    yield following
    following.automatic.stop()
    following.monitor.stop()


def test_a_user_who_saves_during_every_run_gets_no_back_off(rig, on_save):
    def save_again():
        if on_save.runs < 6:
            on_save.automatic.postpone()
            rig.write("a.py", f"a={on_save.runs}0\n")

    on_save.after = save_again
    rig.write("a.py", "a=2\n")
    on_save.shows("fresh")
    assert on_save.runs == 6


def test_a_cancelled_run_is_tried_again_only_after_the_next_change(rig, on_save):
    on_save.before = lambda: (on_save.automatic.suspend(), on_save.cancel.set())
    rig.write("a.py", "a=2\n")
    on_save.shows("stale", busy=True)
    on_save.shows("stale")
    on_save.before = on_save.cancel.clear
    assert on_save.monitor.check().result().report.details["scip"].state == "stale"
    rig.write("a.py", "a=3\n")
    on_save.shows("fresh")
    assert on_save.runs == 2
