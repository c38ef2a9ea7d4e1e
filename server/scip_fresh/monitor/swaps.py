"""Takes in the end of an update without a rescan.

A swap raises events for two stamps and an index, and each of those would cause a rescan. That would
take longer than a small update does.
"""

import math

from scip_fresh.files.digests import ABSENT, Digests
from scip_fresh.files.paths import parent
from scip_fresh.inputs.stamp_folder import StampFolder
from scip_fresh.model.names import STAMPS
from scip_fresh.monitor.messages import Clock
from scip_fresh.monitor.watches import Hints
from scip_fresh.workspace.workspace import Workspace

_LONGEST_WAIT = 0.3
"""If the re-index is still going after this, it has more to do, and one result is worth showing."""


class Swaps:
    """The events on stamps and stamped indexes that wait for a re-index to end."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._held: set[str] = set()
        self.due = math.inf
        """When they must wait no longer."""

    def sift(self, workspace: Workspace, hints: Hints, *, reindexing: bool) -> None:
        """Takes such events out of the hints if they can wait, or are old news."""
        stamped = {judge.target.path for judge in workspace.judges if judge.stamp}
        paths = {path for path in hints.files if path in stamped or parent(path) == STAMPS}
        hints.files -= paths
        self._held |= paths
        if self._held:
            self.due = min(self.due, self._clock() + _LONGEST_WAIT)
        if not reindexing or self._clock() >= self.due:
            digests = workspace.tree.digests
            before = {path: digests.known.get(path, ABSENT) for path in self._held}
            digests.refresh(list(before))
            hints.files |= {path for path, was in before.items() if digests.of(path) != was}
            self.clear()

    def clear(self) -> None:
        """Forgets the events, since the workspace has been looked at after them."""
        self._held, self.due = set(), math.inf


def take_in_updates(workspace: Workspace) -> bool:
    """Judges the indexes again, and says whether only updates have replaced any.

    An update writes nothing else, so then there is no need to ask git for the files again.
    """
    before = {judge.target.path: judge.stamp for judge in workspace.judges}
    with workspace.tree.digests.refreshing():
        afresh = Digests(workspace.path).of
        workspace.stamp_folder = StampFolder(workspace.path, afresh, workspace.stamp_folder)
    workspace.replan()
    new = [
        each.stamp for each in workspace.judges if each.stamp is not before.get(each.target.path)
    ]
    return bool(new) and all(stamp and stamp.built == "updated" for stamp in new)
