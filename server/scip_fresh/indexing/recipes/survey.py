"""Collects what a project reaches while each language's reader follows its manifests."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Collection

from scip_fresh.evidence.patterns import Patterns
from scip_fresh.indexing.recipes.catalog import Recipe
from scip_fresh.indexing.recipes.manifests import list_folder, read_text
from scip_fresh.indexing.recipes.paths import (
    ancestors,
    endings,
    has_name,
    is_aside,
    is_within,
    join,
    parent,
)

_GLOB = re.compile(r"[^/\\]*[*?].*", re.DOTALL)

Reader = Callable[["Survey", str], None]


class Survey:
    """The files and folders found so far, and the work that is left."""

    def __init__(
        self, recipe: Recipe, workspace: str, top: str, root: str, files: Collection[str]
    ) -> None:
        self.recipe = recipe
        self.workspace = workspace
        self.top = top
        self.root = root
        self.listed = files
        self.files: set[str] = set()
        self.folders: set[str] = set()
        suffixes = endings(recipe.sources + recipe.markers)
        self._sorted = sorted(path for path in files if path.endswith(suffixes))
        self._excluded = Patterns(recipe.exclude)
        self._seen: set[tuple[Reader, str]] = set()
        self._pending: list[tuple[Reader, str]] = []

    def visit(self, reader: Reader, path: str) -> None:
        """Has `reader` look at `path`, once, so that cycles end."""
        if (reader, path) not in self._seen:
            self._seen.add((reader, path))
            self._pending.append((reader, path))

    def depend(self, base: str, target: str) -> None:
        """Records that the project uses the folder, file or glob `target`, named in `base`."""
        path = self.resolve(base, _GLOB.sub("", target), real=True)
        if self.is_file(path):
            self.use_file(path)
        elif not self.covers(path):
            self.folders.add(path)

    def use_file(self, path: str) -> None:
        """Makes one file an input, unless it is one of the project's own sources."""
        if not (path in self.listed and self.covers(path) and has_name(path, self.recipe.sources)):
            self.files.add(path)

    def covers(self, path: str) -> bool:
        """Returns whether `path` is in the project or in a folder that it is known to use."""
        return any(is_within(path, folder) for folder in (self.root, *self.folders))

    def read(self, path: str) -> str:
        """Returns a file's text and makes it an input, so that a change to the reach is seen."""
        self.use_file(path)
        return self.peek(path)

    def peek(self, path: str) -> str:
        """Returns the text of a file that the project may well not depend on."""
        return read_text(self.absolute(path))

    def is_file(self, path: str) -> bool:
        """Returns whether `path` is a regular file."""
        return os.path.isfile(self.absolute(path))

    def is_folder(self, path: str) -> bool:
        """Returns whether `path` is a folder."""
        return os.path.isdir(self.absolute(path))

    def names_in(self, folder: str) -> list[str]:
        """Returns the names in a folder on disk, ignored by git or not."""
        return list_folder(self.absolute(folder))

    def upwards(self, folder: str) -> list[str]:
        """Returns `folder` and the folders above it that may be looked in."""
        return list(ancestors(folder, self.top))

    def named(self, folder: str, names: tuple[str, ...]) -> list[str]:
        """Returns the sources or markers with these names below `folder` that git lists."""
        prefix = join(folder, "")
        start = bisect_left(self._sorted, prefix)
        end = bisect_left(self._sorted, folder + "0") if folder else None  # "0" follows "/".
        return [
            path
            for path in self._sorted[start:end]
            if has_name(path, names) and not self._excluded.matches(path[len(prefix) :])
        ]

    def markers(self, folder: str) -> set[str]:
        """Returns the markers of the project in `folder` and of those nested in it."""
        names = self.recipe.markers
        start = len(join(folder, ""))
        nested = {path for path in self.named(folder, names) if not is_aside(parent(path[start:]))}
        return nested | {join(folder, n) for n in self.names_in(folder) if has_name(n, names)}

    def absolute(self, path: str) -> str:
        """Returns where a workspace-relative path is on disk."""
        return os.path.normpath(os.path.join(self.workspace, path))

    def resolve(self, base: str, target: str, *, real: bool = False) -> str:
        """Returns the workspace-relative form of a path that a file in `base` names."""
        if "\0" in target:
            return base
        path = self.absolute(os.path.join(base, target.replace("\\", "/")))
        try:
            os.fsencode(path)
            path = os.path.relpath(os.path.realpath(path) if real else path, self.workspace)
        except (OSError, ValueError):  # No file can have this name, or it is on another drive.
            return base
        return "" if path == "." else path.replace(os.sep, "/")

    def finish(self, enter: Reader) -> None:
        """Has `enter` look at the project and at each folder that it turns out to use."""
        self.visit(enter, self.root)
        while self._pending:
            while self._pending:
                reader, path = self._pending.pop()
                reader(self, path)
            for folder in sorted(self.folders):
                self.visit(enter, folder)
