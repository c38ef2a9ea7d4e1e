"""What other threads can put in a monitor's inbox, and what the monitor publishes."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from scip_fresh.model.report import Report
from scip_fresh.monitor.watcher import Event
from scip_fresh.workspace.snapshot import Snapshot
from scip_fresh.workspace.workspace import Scan

Clock = Callable[[], float]
"""Returns seconds, and never goes back."""


class Update(NamedTuple):
    """One state of the workspace. The revision rises when `busy` or the report changes."""

    revision: int
    busy: bool
    report: Report
    snapshot: Snapshot


class Events(NamedTuple):
    """Something happened to these files."""

    events: list[Event]


class WatcherDied(NamedTuple):
    """A watcher will deliver nothing more."""


class Doubt(NamedTuple):
    """Something may have changed that no event names."""

    reason: str


class Check(NamedTuple):
    """Asks for a rescan, and for the state after it."""

    answer: Future[Update]


class CopyScan(NamedTuple):
    """Asks for a copy of what the monitor knows of the disk."""

    answer: Future[Scan]


class Remark(NamedTuple):
    """Adds a warning to the reports or, with no text, takes it away."""

    warning: str
    text: str | None


class WorkBegan(NamedTuple):
    """A re-index has started."""


class WorkEnded(NamedTuple):
    """A re-index has ended. The answer is the first state that shows its result."""

    answer: Future[Update]


class Stop(NamedTuple):
    """Ends the monitor, once every question has its answer."""


Message = Events | WatcherDied | Doubt | Check | CopyScan | Remark | WorkBegan | WorkEnded | Stop
