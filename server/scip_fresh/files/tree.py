"""One view of a workspace's files and HEAD, which all of its indexes share."""

import os
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from copy import copy

from scip_fresh.files.digests import ABSENT, UNREADABLE, Digests
from scip_fresh.files.git import Git, Head, Unavailable
from scip_fresh.files.listing import Listing
from scip_fresh.files.memo import load_memo
from scip_fresh.files.paths import parent, under
from scip_fresh.files.reading import content_of
from scip_fresh.host.files import relative


class Tree:
    """What is on disk in a workspace, as of the last scan and the events since."""

    head: Head
    top: str
    """The top of git's work tree, or "" if that is not above the workspace."""
    listing: Listing

    def __init__(self, workspace: str) -> None:
        self.workspace = workspace
        self.git = Git(workspace)
        self.digests = Digests(workspace)
        self.entries: dict[str, str] = {}
        """What was last seen at the paths where an indexer looked. A scan empties it."""
        self.names: dict[str, tuple[str, ...]] = {}
        """The same for the folders that it listed."""

    @property
    def commit(self) -> str | None:
        """Returns HEAD's commit, if there is one."""
        return None if isinstance(self.head.commit, Unavailable) else self.head.commit

    def copy(self) -> "Tree":
        """Returns the same view, for another thread to keep up to date by itself."""
        twin = copy(self)
        twin.digests, twin.listing = self.digests.copy(), self.listing.copy()
        twin.entries, twin.names = self.entries.copy(), self.names.copy()
        return twin

    def rescan(self) -> None:
        """Looks at everything again."""
        with self.scanning():
            pass

    @contextmanager
    def scanning(self) -> Iterator[None]:
        """Rescans in other processes, while the block does what does not need the tree."""
        failures: list[Exception] = []
        self.entries, self.names = {}, {}

        def relist() -> None:
            try:
                self._relist()
            except Exception as error:
                failures.append(error)

        lister = threading.Thread(target=relist, daemon=True)
        lister.start()
        if not self.digests.known:
            load_memo(self.digests)
        with self.digests.refreshing():
            yield
        lister.join()
        if failures:
            raise failures[0]

    def _relist(self) -> None:
        """Asks git again for HEAD and the list of files."""
        top = self.git.top()
        above = "" if isinstance(top, Unavailable) else relative(top, self.workspace)
        self.top = above if set(above) <= set("./") else ""
        self.listing = Listing(self.workspace, below_top=bool(self.top))
        self.head = self.git.head()

    def absorb(
        self, files: Collection[str], folders: Collection[str], matters: Callable[[str], bool]
    ) -> set[str]:
        """Takes in events on files and on whole folders. Returns every file that they touch."""
        touched = set(files)
        self._forget_looks(files, folders)
        if folders:
            known = sorted(self.digests.known)
            touched.update(path for folder in folders for path in under(known, folder))
            real = [f for f in folders if not os.path.islink(self.absolute(f))]
            touched.update(self.listing.walk(self.listing.ignores.kept(real)).files)
        self.digests.forget(touched)
        self.listing.admit(
            path
            for path in touched - self.listing.files
            if matters(path) and os.path.isfile(self.absolute(path))
        )
        return touched

    def _forget_looks(self, files: Collection[str], folders: Collection[str]) -> None:
        """Even if no index follows these now, one that does later must not get an old answer."""
        for path in (*files, *folders):
            self.entries.pop(path, None)
            self.names.pop(path, None)
            self.names.pop(parent(path), None)
        for seen in (self.entries, self.names) if folders else ():
            ordered = sorted(seen)
            for path in {path for folder in folders for path in under(ordered, folder)}:
                del seen[path]

    def folder_links(self) -> list[str]:
        """Returns the listed links that lead to a folder."""
        listing = self.listing
        unread = (path for path in listing.possible_links if not self.digests.known.get(path))
        links = (path for path in unread if os.path.islink(f"{self.workspace}/{path}"))
        listing.possible_links = sorted(p for p in links if os.path.isdir(self.absolute(p)))
        return listing.possible_links

    def is_file(self, path: str) -> bool:
        """Returns whether a file is there. One that has a digest needs no look."""
        has_digest = self.digests.known.get(path, ABSENT) not in (ABSENT, UNREADABLE)
        return has_digest or os.path.isfile(f"{self.workspace}/{path}")

    def is_behind_link(self, path: str) -> bool:
        """Returns whether a link lies on the way to a file."""
        return os.path.realpath(self.absolute(path)) != self.absolute(path)

    def absolute(self, path: str) -> str:
        """Returns the absolute form of a workspace path."""
        return os.path.normpath(os.path.join(self.workspace, path))

    def read(self, path: str) -> bytes | None:
        """Returns a file's content, or None if it cannot be had."""
        return content_of(self.absolute(path))
