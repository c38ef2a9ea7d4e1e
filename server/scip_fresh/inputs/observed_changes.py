"""Holds what a traced run looked for and listed against the disk."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import filterfalse

from scip_fresh.files.digests import ABSENT, UNREADABLE
from scip_fresh.files.folder_links import MOST_ENTRIES
from scip_fresh.files.paths import join, on_disk, parent, with_ancestors
from scip_fresh.files.reading import names_in, names_with
from scip_fresh.files.tree import Tree
from scip_fresh.files.work_trees import is_linked_work_tree
from scip_fresh.inputs.observed import ListedFolder, Observed, entry_at, kind_in
from scip_fresh.inputs.packages import node_package_of
from scip_fresh.model.findings import Changed
from scip_fresh.model.report import ChangeKind

_MOST_ARRIVALS = 200
_WORTH_A_LISTING = 8
"""Listing a folder costs less than looking for so many names that it lacks."""
_SCOPE = re.compile(r"node_modules/@[^/]+$")
_Found = dict[str, ChangeKind]


def look_ahead(tree: Tree, observed: Observed) -> None:
    """Has the tree learn what is now at each entry and in each deep listing, unless it knows."""
    entries, names = tree.entries, tree.names
    absent: dict[str, list[str]] = defaultdict(list)
    for path, was in observed.entries.items():
        if not (was or path in entries or path.rfind("/") == 0):
            absent[parent(path)].append(path)
    crowded = {folder for folder, paths in absent.items() if len(paths) >= _WORTH_A_LISTING}
    for folder in crowded.union(each.folder for each in observed.listings if each.deep):
        if folder not in names:
            names[folder] = tuple(names_in(on_disk(tree.workspace, folder)))
        # A disk may ignore case, and may take two spellings of an accent for the same.
        there = set(map(str.casefold, names[folder]))
        for path in absent.get(folder, ()) if there else ():
            name = path.rpartition("/")[2]
            if name.isascii() and name.lower() not in there:
                entries[path] = ""
    unknown = filterfalse(entries.__contains__, observed.entries)
    entries |= {path: entry_at(on_disk(tree.workspace, path)) for path in unknown}


class ObservedChanges:
    """The look-ups and listings that would now get another answer."""

    def __init__(self, tree: Tree, observed: Observed) -> None:
        self._tree = tree
        self._observed = observed
        self._listings: dict[str, list[ListedFolder]] = defaultdict(list)
        for listing in observed.listings:
            self._listings[listing.folder].append(listing)
        self._found: dict[str, _Found] = {}
        """What differs, by the entry or the listed folder that shows it."""
        self.new_folders: set[str] = set()
        """Folders that have appeared where a file would matter."""
        look_ahead(tree, observed)
        moved = {path for path, was in observed.entries.items() if tree.entries[path] != was}
        relisted = {
            folder
            for folder, _, deep, names in observed.listings
            if not (deep and tree.names[folder] == names)
        }
        self._look_again(moved | relisted)

    def update(self, paths: Iterable[str]) -> None:
        """Takes in that something happened at these paths."""
        entries, listings = self._observed.entries, self._listings
        touched = set(paths)
        folders = with_ancestors(map(parent, touched))
        due = {path for path in touched | folders if path in entries or path in listings}
        # A folder or a link that comes or goes takes with it all that is below.
        if moved := tuple(f"{p}/" for p in touched if entries.get(p, "file") != "file"):
            due.update(path for path in (*entries, *listings) if path.startswith(moved))
        self._look_again(due)

    def changes(self, known: Collection[str]) -> dict[str, Changed]:
        """Returns what differs, apart from the files that are already known to."""
        found = {path: how for each in self._found.values() for path, how in each.items()}
        # A folder that came or went with its files is no change of its own.
        holders = with_ancestors(map(parent, (*found, *known)))
        is_plain = {"", "folder"}.__contains__
        changes = {
            path: Changed(how, "source" if path.endswith(self._observed.endings) else "config")
            for path, how in found.items()
            if path not in known
            and not (path in holders and how != "modified" and is_plain(self._was(path)))
        }
        for path, digest in self._observed.code.items():
            # An indexer that is gone from this machine says nothing about the index.
            if self._tree.digests.of(path) not in (digest, ABSENT, UNREADABLE):
                changes[path] = Changed("modified", "indexer")
        return changes

    def folders(self) -> set[str]:
        """Returns the folders in which an event can matter."""
        return {*map(parent, self._observed.entries), *self._listings, *self.new_folders}

    def _was(self, path: str) -> str:
        return self._observed.entries.get(path, "")

    def _look_again(self, paths: Iterable[str]) -> None:
        for path in paths:
            found = self._entry(path) if path in self._observed.entries else {}
            for listing in self._listings.get(path, ()):
                found |= self._listing(listing)
            if found:
                self._found[path] = found
            else:
                self._found.pop(path, None)

    def _entry(self, path: str) -> _Found:
        was, now = self._was(path), entry_at(on_disk(self._tree.workspace, path))
        self._tree.entries[path] = now
        if now == was:
            return {}
        if (was, now) == ("folder", "") and not self._observed.folders_are_modules:
            return {}
        if was or kind_in(now) != "folder":
            return {path: "deleted" if not now else "modified" if was else "added"}
        inside = self._arrivals(path, (*self._observed.endings, ".json"))
        is_package = "node_modules" in path.split("/") or "-packages/" in path
        if inside and _SCOPE.search(path):
            # The first package of a scope brings the scope's folder, which names no package.
            return dict.fromkeys(filter(None, map(node_package_of, inside)), "added")
        if self._observed.folders_are_modules or (inside and is_package):
            return {path: "added"} if is_package else {**inside, path: "added"}
        return inside

    def _listing(self, listing: ListedFolder) -> _Found:
        folder, endings, deep, names = listing
        absolute = os.path.join(self._tree.workspace, folder)
        now = names_in(absolute) if deep else names_with(absolute, endings)
        if deep:
            self._tree.names[folder] = tuple(now)
        found: _Found = {}
        for name in set(names).symmetric_difference(now):
            path = join(folder, name)
            if deep and (name.startswith(".") or f"!{name}" in endings):
                continue  # Neither indexer's wildcards match a hidden name.
            if not deep or name.endswith(endings):
                found[path] = "deleted" if name in names else "added"
            elif name not in names and name != "node_modules":
                found |= self._arrivals(path, endings)
        return found

    def _arrivals(self, folder: str, endings: tuple[str, ...]) -> _Found:
        """Returns the first few files that could matter in a folder that has appeared."""
        found: _Found = {}
        pending, left = [folder], MOST_ENTRIES
        while pending and left > 0 and len(found) < _MOST_ARRIVALS:
            folder = pending.pop()
            absolute = os.path.join(self._tree.workspace, folder)
            if not os.path.isdir(absolute) or is_linked_work_tree(absolute):
                continue
            if len(self.new_folders) < _MOST_ARRIVALS:
                self.new_folders.add(folder)
            names = [name for name in names_in(absolute) if not name.startswith(".")]
            left -= len(names) + 1
            found |= {f"{folder}/{name}": "added" for name in names if name.endswith(endings)}
            pending += [
                f"{folder}/{name}"
                for name in names
                if not name.endswith(endings) and name != "node_modules"
            ]
        return found
