"""Keeps watchers on a changing set of folders, and translates their events."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from scip_fresh.files.paths import is_outside, join, upwards
from scip_fresh.host.files import WATCHES_WHOLE_TREES, as_git_spells, links_on_the_way, relative
from scip_fresh.monitor.watcher import STEP_MS, Event, Watcher

_MOST_EXTRA_FOLDERS = 500
_ATTEMPTS = 5


class CannotWatchError(Exception):
    """The system will not report changes. The message says why."""


@dataclass
class Hints:
    """What a batch of events asks to be looked at."""

    files: set[str] = field(default_factory=set)
    folders: set[str] = field(default_factory=set)
    git: set[str] = field(default_factory=set)
    """The names of git's own files that changed."""


class Watches:
    """Watches real folders, and reports by the workspace paths that lead to them.

    A watcher cannot be given more folders, and a large one is slow to set up. So folders that
    arrive later go to a second, small watcher, which is replaced each time.
    """

    def __init__(self, workspace: str, deliver: Callable[[list[Event] | None], None]) -> None:
        self.workspace = workspace
        self._deliver = deliver
        self._names: dict[str, set[str]] = defaultdict(set)
        self._real: dict[str, str] = {}
        self._links: dict[str, set[str]] = defaultdict(set)
        self._git: set[str] = set()
        self._aliased: set[str] = set()
        self._watched: set[str] = set()
        self._extra: set[str] = set()
        self._watchers: list[Watcher] = []

    def add(
        self, walked: Iterable[str] = (), others: Iterable[str] = (), git: Iterable[str] = ()
    ) -> bool:
        """Watches more folders. Those `walked` involve no link. Says if any was new."""
        new = set()
        for folders, resolve in ((walked, os.path.normpath), (others, os.path.realpath)):
            for folder in folders:
                if folder not in self._real and "\0" not in folder:
                    real = resolve(os.path.join(self.workspace, folder))
                    if _can_watch(real):
                        self._real[folder] = real
                        self._names[real].add(folder)
                        new.add(real)
        self._git.update(git := list(git))
        new.update(filter(_can_watch, self._aliased.union(git) - self._watched))
        new -= self._watched
        if new:
            self._start(new)
        return bool(new)

    def follow(self, links: Iterable[str]) -> set[str]:
        """Notes where these links to files lead. Returns the folders of their targets."""
        targets = {link: os.path.realpath(os.path.join(self.workspace, link)) for link in links}
        for link, target in targets.items():
            self._links[target].add(link)
            self.alias(link, links_on_the_way(os.path.join(self.workspace, link)))
        return {relative(os.path.dirname(target), self.workspace) for target in targets.values()}

    def alias(self, name: str, paths: Iterable[str]) -> None:
        """From the next `add`, counts an event at these real paths as one at a workspace path."""
        for path in paths:
            self._links[path].add(name)
            self._aliased.add(os.path.dirname(path))

    def consolidate(self) -> None:
        """Merges the two watchers, so that one thread wakes while nothing happens."""
        if len(self._watchers) > 1:
            self._start(set(), merge=True)

    def close(self) -> None:
        """Ends all watching."""
        for watcher in self._watchers:
            watcher.retire()

    def translate(self, events: Iterable[Event], hints: Hints) -> None:
        """Adds events to `hints`, and forgets the watches of folders that came or went."""
        for path, came_or_went in events:
            folder, name = os.path.split(path)
            if folder in self._git and not name.endswith(".lock"):
                hints.git.add(name)
            if came_or_went and path in self._git:
                self._watched.discard(path)
            hints.files |= self._links.get(path, set())
            names = {join(above, as_git_spells(name)) for above in self._names.get(folder, ())}
            for known in names | self._names.get(path, set()):
                if name == ".git" or not (known in self._real or os.path.isdir(path)):
                    hints.files.update([known] if came_or_went or name != ".git" else [])
                elif came_or_went:
                    hints.folders.add(known)
        hints.files |= hints.folders  # A file may have taken a folder's place, or the reverse.
        self._drop(hints.folders)

    def _drop(self, folders: set[str]) -> None:
        if not folders & self._real.keys():
            return
        for folder in [known for known in self._real if not folders.isdisjoint(upwards(known))]:
            real = self._real.pop(folder)
            self._names[real].discard(folder)
            if not self._names[real]:
                del self._names[real]
                self._watched.discard(real)
                self._extra.discard(real)

    def _start(self, new: set[str], *, merge: bool = False) -> None:
        self._watched |= new
        if WATCHES_WHOLE_TREES:
            inside = {folder for folder in new if not is_outside(relative(folder, self.workspace))}
            if not self._watchers:
                self._watchers = [self._watcher({self.workspace}, STEP_MS, recursive=True)]
            new, merge = new - inside, False
            if not new:
                return
        else:
            merge = merge or not self._watchers or len(self._extra | new) > _MOST_EXTRA_FOLDERS
        self._extra = set() if merge else self._extra | new
        kept = [] if merge else self._watchers[:1]
        folders, step = (self._watched, STEP_MS) if merge else (self._extra, 2 * STEP_MS)
        replaced, self._watchers = self._watchers, [*kept, self._watcher(folders, step)]
        for watcher in replaced[len(kept) :]:
            watcher.retire()

    def _watcher(self, folders: set[str], step_ms: int, *, recursive: bool = False) -> Watcher:
        for _ in range(_ATTEMPTS):
            try:
                return Watcher(folders, self._deliver, recursive=recursive, step_ms=step_ms)
            except (FileNotFoundError, PermissionError):
                folders -= {folder for folder in folders if not _can_watch(folder)}
            except UnicodeError as error:
                raise CannotWatchError("a folder's name is not UTF-8") from error
            except (OSError, RuntimeError) as error:
                raise CannotWatchError(str(error).partition(" about ")[0]) from error
        raise CannotWatchError("folders keep vanishing")


def _can_watch(folder: str) -> bool:
    return os.path.isdir(folder) and os.access(folder, os.R_OK | os.X_OK)
