"""One view of a workspace's files and HEAD, which all of its indexes share."""

import os
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from scip_fresh.files.digests import Digests
from scip_fresh.files.git import Git, Head, Unavailable
from scip_fresh.files.listing import Listing
from scip_fresh.files.memo import load_memo
from scip_fresh.files.paths import under
from scip_fresh.files.reading import content_of
from scip_fresh.host.files import relative
from scip_fresh.model.errors import UsageError
from scip_fresh.model.names import CONFIG_FILE
from scip_fresh.model.text import sanitise


class Tree:
    """What is on disk below `root`, as of the last scan and the events since."""

    head: Head
    top: str
    """The top of git's work tree, or "" if that is not above the workspace."""
    listing: Listing

    def __init__(self, root: str) -> None:
        self.root = root
        self.git = Git(root)
        self.digests = Digests(root)

    @property
    def commit(self) -> str | None:
        """Returns HEAD's commit, if there is one."""
        return None if isinstance(self.head.commit, Unavailable) else self.head.commit

    def rescan(self) -> None:
        """Looks at everything again."""
        with self.scanning():
            pass

    @contextmanager
    def scanning(self) -> Iterator[None]:
        """Rescans in other processes, while the block does what does not need the tree."""
        failures: list[Exception] = []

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
        above = "" if isinstance(top, Unavailable) else relative(top, self.root)
        self.top = above if set(above) <= set("./") else ""
        self.listing = Listing(self.root, below_top=bool(self.top))
        self.head = self.git.head()

    def absorb(
        self, files: Collection[str], folders: Collection[str], matters: Callable[[str], bool]
    ) -> set[str]:
        """Takes in events on files and on whole folders. Returns every file that they touch."""
        touched = set(files)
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

    def folder_links(self) -> list[str]:
        """Returns the listed links that lead to a folder."""
        listing = self.listing
        unread = (path for path in listing.possible_links if not self.digests.known.get(path))
        links = (path for path in unread if os.path.islink(f"{self.root}/{path}"))
        listing.possible_links = sorted(p for p in links if os.path.isdir(self.absolute(p)))
        return listing.possible_links

    def absolute(self, path: str) -> str:
        """Returns the absolute form of a workspace path."""
        return os.path.normpath(os.path.join(self.root, path))

    def read(self, path: str) -> bytes | None:
        """Returns a file's content, or None if it cannot be had."""
        return content_of(self.absolute(path))


def find_root(folder: str) -> str:
    """Returns the real path of the workspace that holds `folder`."""
    start = os.path.realpath(folder)
    if not os.path.isdir(start):
        raise UsageError(f"{sanitise(folder)} is not a folder. Name one that exists.")
    top = None
    current = start
    while not os.path.lexists(os.path.join(current, CONFIG_FILE)):
        if _is_work_tree_top(current):
            top = top or current
            git = Git(current)
            # A linked work tree must not borrow the index of the checkout that it lies in.
            if os.path.isfile(f"{current}/.git") and git.own_folder() != git.common_folder():
                return top
        if current == os.path.dirname(current):
            return top or start
        current = os.path.dirname(current)
    return current


def _is_work_tree_top(folder: str) -> bool:
    # Git is not asked, so that the answer stays the same where it refuses the folder's owner.
    return os.path.isfile(f"{folder}/.git") or os.path.lexists(f"{folder}/.git/HEAD")
