"""Applies events and rescans to a workspace, and keeps the right folders watched."""

import logging
import os
from collections.abc import Callable

from scip_fresh.files.memo import save_memo
from scip_fresh.files.paths import parent, upwards
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import is_being_written, links_on_the_way, relative
from scip_fresh.model.errors import UsageError
from scip_fresh.model.names import CONFIG_FILE, STATE
from scip_fresh.model.text import sanitise
from scip_fresh.monitor.messages import Clock
from scip_fresh.monitor.polling import reason_to_poll
from scip_fresh.monitor.swaps import take_in_updates
from scip_fresh.monitor.tracked_ignored import TrackedIgnored
from scip_fresh.monitor.wanted_folders import (
    GitFolders,
    evidence_folders,
    ignore_files,
    listed_trees,
)
from scip_fresh.monitor.watcher import Event
from scip_fresh.monitor.watches import CannotWatchError, Hints, Watches
from scip_fresh.workspace.startup import open_workspace

_WRITER_QUIET = 1.0
_GONE = "the workspace's folder is gone"
_IGNORE_RULES = {"config", "config.worktree", "exclude", "sparse-checkout"}

_log = logging.getLogger(__name__)


class Tracker:
    """Owns the monitor's workspace and watches. Only the monitor's thread calls it."""

    def __init__(
        self,
        folder: str,
        locate: Callable[[str], str],
        tracked_ignored: TrackedIgnored,
        deliver: Callable[[list[Event] | None], None],
        clock: Clock,
    ) -> None:
        self._clock = clock
        self.workspace = open_workspace(locate(folder))
        self._locate = locate
        self._tracked_ignored = tracked_ignored
        self.cannot_watch: str | None = None
        self.rewriting: dict[str, float] = {}
        """For each index that another program is changing, when to look at it again."""
        self._folder = folder
        self._deliver = deliver
        self._watches: Watches | None = None
        self._evidence: set[str] = set()
        self._hold_unfinished()

    def rescan(self) -> None:
        """Looks at everything again, starting with where the workspace is."""
        path = self._path_now()
        if path == self.workspace.path:
            self.workspace.rescan()
        else:
            self.workspace = open_workspace(path)
        self._hold_unfinished()

    def rescan_watched(self, *, afresh: bool = False) -> None:
        """Rescans, in such a way that every later change raises an event."""
        if afresh or not self._watches or self._watches.workspace != self.workspace.path:
            self.stop_watching()
            self.cannot_watch = reason_to_poll()
            if not os.path.isdir(self.workspace.path):
                self.cannot_watch = _GONE
            if not self.cannot_watch:
                self._watches = Watches(self.workspace.path, self._deliver)
                self._cover_everything()
        self.rescan()
        self._after_rescan()

    def rescan_known(self) -> None:
        """Rescans without walking the folders: only new evidence gets new watches."""
        self.rescan()
        if self._watches and self._watches.workspace != self.workspace.path:
            self.rescan_watched()
        elif self._watches and self._cover_evidence([], set()):
            _log.debug("Rescanning, because more folders are watched now.")
            self.rescan()

    def take_in_updates(self) -> bool:
        """Returns whether the end of a re-index could be taken in without a rescan."""
        is_watched = self._watches is not None and not self.rewriting
        return (
            is_watched and take_in_updates(self.workspace) and not self._cover_evidence([], set())
        )

    def folder_is_back(self) -> bool:
        """Returns whether a workspace that was deleted exists again."""
        return self.cannot_watch == _GONE and os.path.isdir(self.workspace.path)

    def tidy(self) -> None:
        """Does the housekeeping that can wait for a quiet moment."""
        if self._watches:
            self._guarded(self._watches.consolidate)
        save_memo(self.workspace.tree.digests)

    def stop_watching(self, reason: str | None = None) -> None:
        """Ends the watchers. With a reason, that is reported as polling."""
        if self._watches:
            self._watches.close()
        self._watches, self.cannot_watch = None, reason

    def translate(self, events: list[Event], hints: Hints) -> None:
        """Adds events to `hints`."""
        if self._watches:
            self._watches.translate(events, hints)

    def inputs_among(self, events: list[Event]) -> list[str]:
        """Returns the absolute paths in these events whose content a verdict has rested on."""
        tree = self.workspace.tree
        paths = {event.path: relative(event.path, tree.workspace) for event in events}
        return [
            absolute
            for absolute, path in paths.items()
            if tree.digests.known.get(path) and not path.startswith(STATE)
        ]

    def apply(self, hints: Hints) -> None:
        """Brings the workspace up to date with what the hints name, and no more."""
        workspace, tree = self.workspace, self.workspace.tree
        if "" in hints.folders:
            _log.debug("Rescanning, because the workspace's folder was replaced.")
            return self.rescan_watched(afresh=True)
        if any(path.rpartition("/")[2] in (CONFIG_FILE, ".git") for path in hints.files):
            if self._path_now() != tree.workspace:
                _log.debug("Rescanning, because the folder lies in another workspace now.")
                return self.rescan_known()
        now = self._clock()
        indexes = set(filter(workspace.is_index, hints.files))
        for path in indexes & self.rewriting.keys():
            self.rewriting[path] = now + _WRITER_QUIET
        self._cover_arrivals(hints)
        if hints.git & _IGNORE_RULES:
            workspace.rescan()
            cause: str | None = "git's settings"
        else:
            cause = workspace.update(hints.files - self.rewriting.keys(), hints.folders)
        if cause is None:
            self._cover_new_folders()
            return self._follow_head(tree) if hints.git else None
        _log.debug("Rescanned, because %s changed.", sanitise(cause))
        for judge in workspace.judges:
            if judge.stamp:
                self.rewriting.pop(judge.target.path, None)
            elif judge.target.path in indexes:
                self.rewriting[judge.target.path] = now + _WRITER_QUIET
        return self._after_rescan()

    def release(self, *, at_once: bool = False) -> bool:
        """Lets go of the indexes whose writer has finished. Says if there were any."""
        now = self._clock()
        due = [path for path, when in self.rewriting.items() if at_once or when <= now]
        finished = [p for p in due if not is_being_written(self.workspace.tree.absolute(p))]
        self.rewriting |= dict.fromkeys(due, now + _WRITER_QUIET)
        for path in finished:
            del self.rewriting[path]
        return bool(finished)

    def _path_now(self) -> str:
        try:
            return self._locate(self._folder)
        except UsageError:
            return self.workspace.path

    def _hold_unfinished(self) -> None:
        for judge in self.workspace.judges:
            path = judge.target.path
            is_unreadable = judge.index_digest and not (judge.stamp or judge.audit)
            if is_unreadable and path not in self.rewriting:
                if is_being_written(self.workspace.tree.absolute(path)):
                    self.rewriting[path] = self._clock() + _WRITER_QUIET

    def _after_rescan(self) -> None:
        # Whatever happened in a folder before its watch was up raised no event.
        for _ in range(3):
            if not self._cover_everything():
                break
            _log.debug("Rescanning, because more folders are watched now.")
            self.rescan()

    def _cover_everything(self) -> bool:
        if not self._watches:
            return False
        tree = self.workspace.tree
        self._git = GitFolders(tree)
        self._watches.alias(CONFIG_FILE, links_on_the_way(self._folder))
        self._watches.alias(".gitignore", ignore_files(tree))
        walk = tree.listing.walk(listed_trees(self.workspace), with_files=False)
        return self._cover_evidence(walk.folders, self._watches.follow(walk.files))

    def _cover_evidence(self, walked: list[str], others: set[str]) -> bool:
        self._evidence = evidence_folders(self.workspace, self._tracked_ignored.paths)
        return self._add(walked, others | self._evidence)

    def _cover_arrivals(self, hints: Hints) -> None:
        """Watches new folders and the targets of new links, before their files are read."""
        if not self._watches:
            return
        tree, watches = self.workspace.tree, self._watches
        links = [path for path in hints.files if os.path.islink(tree.absolute(path))]
        others = watches.follow(links)
        tops = [f for f in hints.folders if hints.folders.isdisjoint(upwards(parent(f)))]
        present = [folder for folder in tops if os.path.isdir(tree.absolute(folder))]
        real = tree.listing.ignores.kept(folder for folder in present if folder not in links)
        if len(real) < len(present) or not self._evidence.isdisjoint(real):
            others |= self._evidence
        for _ in range(20 if present or others else 0):
            walk = tree.listing.walk(real, with_files=False)
            others |= watches.follow(walk.files)
            if not self._add(walk.folders, others):
                break

    def _cover_new_folders(self) -> None:
        """Watches the ignored folders that have appeared where an indexer would look."""
        for judge in self.workspace.judges:
            while (folders := set(judge.new_folders())) and self._add([], folders):
                judge.update(folders)

    def _follow_head(self, tree: Tree) -> None:
        tree.head = tree.git.head()
        if self._add([], set()):
            tree.head = tree.git.head()

    def _add(self, walked: list[str], others: set[str]) -> bool:
        watches, branch = self._watches, self.workspace.tree.head.branch
        return bool(
            watches and self._guarded(lambda: watches.add(walked, others, self._git.on(branch)))
        )

    def _guarded(self, action: Callable[[], bool | None]) -> bool | None:
        try:
            return action()
        except CannotWatchError as error:
            self.stop_watching(str(error))
            return None
