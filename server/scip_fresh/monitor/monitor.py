"""The loop that turns events, requests and timers into numbered reports."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import count
from queue import Empty, SimpleQueue
from typing import assert_never

from scip_fresh.files.reading import has_content
from scip_fresh.files.work_trees import find_workspace
from scip_fresh.model.errors import CancelledError, UsageError
from scip_fresh.model.text import sanitise
from scip_fresh.monitor.messages import (
    Check,
    Clock,
    CopyScan,
    Doubt,
    Events,
    Message,
    Remark,
    Stop,
    Update,
    WatcherDied,
    WorkBegan,
    WorkEnded,
)
from scip_fresh.monitor.pacing import Pacing
from scip_fresh.monitor.swaps import Swaps
from scip_fresh.monitor.tracked_ignored import TrackedIgnored
from scip_fresh.monitor.tracker import Tracker
from scip_fresh.monitor.watcher import Event
from scip_fresh.monitor.watches import Hints
from scip_fresh.workspace.snapshot import Snapshot, failure_snapshot
from scip_fresh.workspace.workspace import Scan, Workspace

POLLING = "index_health.watcher_polling"

_STORM_EVENTS = 32
_STORM_QUIET = 0.08
_STORM_LONGEST = 2.0
_LONGEST_SAVE = 0.15
_OVERFLOW_RISK = 1000
_AUDIT_SLICE = 0.01
_AUDIT_REPORT_PERIOD = 1.0
_RESTART_PERIOD = 5.0

# Shared, so that it also rises for a folder that passes from one monitor to another.
_revisions = count(1)
_log = logging.getLogger(__name__)


class Monitor:
    """Follows one workspace on a thread of its own. Any thread may call its methods."""

    def __init__(
        self,
        folder: str,
        publish: Callable[[Update], None],
        limit: int | None,
        locate: Callable[[str], str] = find_workspace,
        clock: Clock = time.monotonic,
    ) -> None:
        """`locate` is asked at each rescan for the workspace that holds `folder`."""
        self._folder = folder
        self._locate = locate
        self._clock = clock
        self._door = threading.Lock()
        """Makes sure that no question is put after the thread's last look for one."""
        self._publish = publish
        self._limit = limit
        self._inbox: SimpleQueue[Message] = SimpleQueue()
        self._tracker: Tracker | None = None
        self._latest: Update | None = None
        self._asking: list[Future[Update]] = []
        self._answering: list[Future[Update]] = []
        self._finishing: list[Future[Update]] = []
        self._swaps = Swaps(clock)
        self._remarks: dict[str, str] = {}
        self._copying: list[Future[Scan]] = []
        self._stopped = False
        self._running = True
        self._busy = 0
        self._auditing = False
        self._audit_report_at = 0.0
        self._pacing = Pacing(clock)
        self._tracked_ignored = TrackedIgnored(
            lambda: self._inbox.put(Doubt("git tracks other ignored files"))
        )
        threading.Thread(target=self._run, name="monitor", daemon=True).start()

    def copy_workspace(self) -> Workspace:
        """Returns the workspace as the monitor knows it, for the calling thread to keep."""
        answer: Future[Scan] = Future()
        self._put(CopyScan(answer))
        return Workspace(*answer.result())

    def check(self) -> Future[Update]:
        """Rescans. The answer reflects every write that ended before this call."""
        answer: Future[Update] = Future()
        answer.set_running_or_notify_cancel()
        self._put(Check(answer))
        return answer

    def hint(self, path: str) -> None:
        """Says that the file at a real, absolute path was just saved."""
        self._inbox.put(Events([Event(path, False)]))

    def remark(self, warning: str, text: str | None) -> None:
        """Adds a warning to the reports or, with no text, takes it away."""
        self._inbox.put(Remark(warning, text))

    @contextmanager
    def busy(self) -> Iterator[None]:
        """Marks the reports as busy. The first that is not shows the result of the work."""
        done: Future[Update] = Future()
        self._put(WorkBegan())
        try:
            yield
        finally:
            self._inbox.put(WorkEnded(done))
            done.result()

    def stop(self) -> None:
        """Ends the watching. Checks that were asked for are still answered; later ones raise."""
        with self._door:
            self._stopped = True
            self._inbox.put(Stop())

    def _put(self, message: Message) -> None:
        with self._door:
            if self._stopped:
                raise CancelledError("The folder was closed.")
            self._inbox.put(message)

    def _run(self) -> None:
        while self._running or self._busy or self._is_awaited() or self._answering:
            try:
                if self._tracker is None:
                    self._tracker = Tracker(
                        self._folder,
                        self._locate,
                        self._tracked_ignored,
                        self._deliver,
                        self._clock,
                    )
                    self._conclude(self._tracker, final=False)
                self._step(self._tracker)
            except Exception as error:
                _log.exception("The monitor failed, and will start again.")
                self._answering += self._asking + self._finishing
                self._asking, self._finishing = [], []
                while self._copying:
                    self._copying.pop().set_exception(
                        UsageError(
                            f"{sanitise(self._folder)} cannot be read. Check that it exists."
                        )
                    )
                self._pacing.doubt("the monitor failed")
                self._announce(failure_snapshot(self._folder, error), final=True)
                with suppress(Empty):
                    self._take(self._inbox.get(timeout=_RESTART_PERIOD))
        if self._tracker:
            self._tracker.stop_watching()

    def _step(self, tracker: Tracker) -> None:
        due = min([self._pacing.rescan_at, self._swaps.due, *tracker.rewriting.values()])
        events = self._receive(0 if self._auditing or self._is_awaited() else due - self._clock())
        if len(events) > _STORM_EVENTS and not self._shows_fresh():
            events += self._outlast_storm()
        elif len(events) <= _STORM_EVENTS:
            events += self._outlast_saves(tracker.inputs_among(events))
        hints = Hints()
        tracker.translate(events, hints)
        self._swaps.sift(tracker.workspace, hints, reindexing=bool(self._busy or self._finishing))
        if events or hints.files:
            tracker.apply(hints)
            if tracker.cannot_watch:
                self._pacing.doubt("files cannot be watched")
        if "index" in hints.git:
            self._tracked_ignored.probe(tracker.workspace.tree.git)
        if len(events) > _OVERFLOW_RISK:
            self._pacing.doubt("so many events may have overflowed the queue", after=_STORM_QUIET)
        if self._finishing:
            self._finish(tracker)
        released = tracker.release(at_once=bool(self._asking))
        if self._asking or released or self._clock() >= self._pacing.rescan_at:
            routine = not (self._asking or released)
            if events and routine:
                self._conclude(tracker, final=False)  # What they showed need not wait.
            asked = "a check was asked for" if self._asking else "an index was rewritten"
            _log.debug("Rescanning, because %s.", self._pacing.reason if routine else asked)
            self._rescan(tracker, routine=routine)
        self._conclude(tracker, final=True, urgent=bool(events))
        while self._copying:
            self._copying.pop().set_result(tracker.workspace.copy_scan())

    def _is_awaited(self) -> bool:
        return bool(self._asking or self._finishing or self._copying)

    def _finish(self, tracker: Tracker) -> None:
        """Takes in the result of a re-index, or leaves that to a rescan."""
        is_done = not self._asking and tracker.take_in_updates()
        (self._answering if is_done else self._asking).extend(self._finishing)
        self._finishing = []
        self._swaps.clear()

    def _rescan(self, tracker: Tracker, *, routine: bool) -> None:
        self._answering += self._asking
        self._asking = []
        started, before = self._clock(), self._latest
        if self._pacing.should_start_watching() or tracker.folder_is_back():
            if self._pacing.watcher_has_died():
                # Reading a file whose name is not UTF-8 kills a watcher, so read it first.
                tracker.rescan()
                self._conclude(tracker, final=False)
            tracker.rescan_watched(afresh=True)
            self._tracked_ignored.probe(tracker.workspace.tree.git)
        elif tracker.cannot_watch or not routine:
            tracker.rescan_known()
        else:
            tracker.rescan_watched()
            self._conclude(tracker, final=False)
            if (
                self._inbox.empty()
                and before
                and self._latest
                and self._latest.report != before.report
            ):
                _log.debug("Rescanning, because the watcher missed a change.")
                tracker.rescan_watched(afresh=True)
        if routine:
            tracker.tidy()
        self._pacing.rescanned(
            started, len(tracker.workspace.tree.listing.files), watching=not tracker.cannot_watch
        )

    def _conclude(self, tracker: Tracker, *, final: bool, urgent: bool = True) -> None:
        now = self._clock()
        self._auditing = not tracker.workspace.work(_AUDIT_SLICE)
        if self._auditing and not urgent and now < self._audit_report_at:
            return
        self._audit_report_at = now + _AUDIT_REPORT_PERIOD
        snapshot = tracker.workspace.snapshot(tracker.rewriting)
        remarks = {**snapshot.remarks, **self._remarks}
        if tracker.cannot_watch:
            remarks[POLLING] = f"Changes are found by polling, since {tracker.cannot_watch}."
        self._announce(snapshot._replace(remarks=remarks), final=final and not self._auditing)

    def _announce(self, snapshot: Snapshot, *, final: bool) -> None:
        report, busy, last = snapshot.report(self._limit), self._busy > 0, self._latest
        news = not last or (last.busy, last.report) != (busy, report)
        revision = last.revision if last and not news else next(_revisions)
        self._latest = Update(revision, busy, report, snapshot)
        if news or (last and last.snapshot.contents() != snapshot.contents()):
            self._publish(self._latest)
        while final and self._answering:
            self._answering.pop().set_result(self._latest)

    def _receive(self, timeout: float) -> list[Event]:
        """Waits for a message, then takes all that have arrived."""
        events: list[Event] = []
        with suppress(Empty):
            message = self._inbox.get(timeout=max(timeout, 0))
            while True:
                events += self._take(message)
                message = self._inbox.get_nowait()
        return events

    def _take(self, message: Message) -> list[Event]:
        """Acts on one message, and returns the events in it."""
        match message:
            case Events(events):
                return events
            case WatcherDied():
                if self._tracker and not self._pacing.died():
                    self._tracker.stop_watching("the file watcher keeps failing")
            case Doubt(reason):
                self._pacing.doubt(reason)
            case Check(answer):
                self._asking.append(answer)
            case CopyScan(scan):
                self._copying.append(scan)
            case Remark(warning, text):
                self._remarks.pop(warning, None)
                self._remarks |= {warning: text} if text else {}
            case WorkBegan():
                self._busy += 1
            case WorkEnded(answer):
                self._busy -= 1
                self._finishing.append(answer)
            case Stop():
                self._running = False
            case _:
                assert_never(message)
        return []

    def _outlast_storm(self) -> list[Event]:
        """Gathers a burst, such as a checkout, so that it gives a few reports and not hundreds."""
        events: list[Event] = []
        end = self._clock() + _STORM_LONGEST
        while (
            not self._is_awaited() and self._clock() < end and (more := self._receive(_STORM_QUIET))
        ):
            events += more
        return events

    def _outlast_saves(self, inputs: list[str]) -> list[Event]:
        """Waits a moment for inputs that are gone or empty. Some editors save by way of that."""
        events: list[Event] = []
        end = self._clock() + _LONGEST_SAVE
        while not (self._is_awaited() or all(map(has_content, inputs))):
            if not (more := self._receive(end - self._clock())) or self._clock() > end:
                return events + more
            events += more
        return events

    def _shows_fresh(self) -> bool:
        """A wrong "fresh" must not wait for the end of a burst."""
        latest = self._latest
        return bool(latest and all(d.state == "fresh" for d in latest.report.details.values()))

    def _deliver(self, events: list[Event] | None) -> None:
        self._inbox.put(WatcherDied() if events is None else Events(events))
