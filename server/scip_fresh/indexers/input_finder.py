"""Finds the inputs that lie outside a project's folder or that git ignores, by its home's rules."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from posixpath import basename
from typing import TypeVar, cast

from scip_fresh.files.manifests import MAX_MANIFEST_BYTES, text_of
from scip_fresh.files.paths import join, parent, prefix_of, under, upwards, within
from scip_fresh.files.patterns import Patterns
from scip_fresh.files.reading import content_of, names_in
from scip_fresh.indexers.names import endings, has_name, is_aside
from scip_fresh.indexers.recipe import Recipe

_GLOB = re.compile(r"(?<![^/\\])[^/\\*?]*[*?].*", re.DOTALL)

T = TypeVar("T")
Reader = Callable[["InputFinder", str], None]


class InputFinder:
    """The files and folders found so far, and the work that is left."""

    def __init__(
        self,
        recipe: Recipe,
        workspace: str,
        top: str,
        root: str,
        files: Collection[str],
        nested: Collection[str] = (),
    ) -> None:
        """`nested` holds the folders of the projects that one above them does not take in."""
        self._nested = nested
        self.recipe = recipe
        self.workspace = workspace
        self.top = top
        self.root = root
        self.files: set[str] = set()
        """Inputs whether or not git ignores them, and whether or not they exist yet."""
        self.awaited: set[str] = set()
        """Where a generated file would be found. These are inputs if git would ignore them."""
        self.folders: set[str] = set()
        """Other folders whose sources the project uses."""
        self.environments: set[str] = set()
        """Folders that are, or may become, its Python virtual environment."""
        suffixes = endings(recipe.sources + recipe.markers)
        self._unignored = files
        self._listed = sorted(path for path in files if path.endswith(suffixes))
        self._excluded = Patterns(recipe.exclude)
        self._seen: set[tuple[Reader, str]] = set()
        self._pending: list[tuple[Reader, str]] = []
        self._answers: dict[object, object] = {}

    def run(self) -> None:
        """Looks at the project, and at each folder that it turns out to use."""
        for folder in (self.root, *sorted(self.folders)):
            self.visit(InputFinder._enter, folder)
        while self._pending:
            entered = set(self.folders)
            while self._pending:
                reader, path = self._pending.pop()
                reader(self, path)
            for folder in sorted(self.folders - entered):
                self.visit(InputFinder._enter, folder)
        # A malformed manifest can name a folder where a file belongs.
        self.files -= {p for p in self.files if self.is_ordinary_source(p) or self.is_folder(p)}
        self.folders = {
            folder
            for folder in self.folders
            if self.folders.isdisjoint(islice(self._enclosing(folder), 1, None))
        }

    def read_markers(self, folder: str, names: tuple[str, ...], reader: Reader) -> None:
        """Has `reader` look at the markers with these names, in and below `folder`."""
        for path in self.once(InputFinder.markers, folder):
            if has_name(path, names) and self.covers(path):
                self.visit(reader, path)

    def visit(self, reader: Reader, path: str) -> None:
        """Has `reader` look at `path` later, and only once, so that cycles end."""
        if (reader, path) not in self._seen:
            self._seen.add((reader, path))
            self._pending.append((reader, path))

    def follow(self, reader: Reader, path: str) -> None:
        """Visits a file that another names, by its real folder: links give it endless names."""
        self.visit(reader, join(self.resolve("", parent(path), real=True), basename(path)))

    def once(self, question: Callable[..., T], *arguments: str) -> T:
        """Returns `question(self, *arguments)`, working it out only the first time."""
        key = (question, arguments)
        if key not in self._answers:
            self._answers[key] = question(self, *arguments)
        return cast("T", self._answers[key])

    def depend(self, base: str, target: str = "") -> None:
        """Records that the project uses the folder, file or glob `target`, named in `base`."""
        path = self.resolve(base, _GLOB.sub("", target), real=True)
        if self.is_file(path) or (has_name(path, self.recipe.sources) and not self.is_folder(path)):
            self.files.add(path)
        elif basename(path) == ".." and len(path) > len(self.top):
            return  # A folder above the repository, such as the whole disk, is no project.
        elif not self.covers(path):
            self.folders.add(path)

    def covers(self, path: str) -> bool:
        """Returns whether `path` is in the project or in a folder that it is known to use."""
        if within(self.root, path) and not self._nested:
            return True
        return any(f == self.root or f in self.folders for f in self._enclosing(path))

    def is_ordinary_source(self, path: str) -> bool:
        """Returns whether the recipe's patterns already make `path` an input."""
        return path in self._unignored and has_name(path, self.recipe.sources) and self.covers(path)

    def read(self, path: str) -> str:
        """Returns a file's text and makes it an input, since it may come to name others."""
        self.files.add(path)
        return self.peek(path)

    def peek(self, path: str) -> str:
        """Returns the text of a file that the project may well not depend on."""
        return text_of(self.content(path))

    def content(self, path: str) -> bytes | None:
        """Returns the bytes of a file, for a format that states its own encoding."""
        return content_of(self.absolute(path), MAX_MANIFEST_BYTES)

    def is_file(self, path: str) -> bool:
        """Returns whether `path` is a regular file."""
        return os.path.isfile(self.absolute(path))

    def is_folder(self, path: str) -> bool:
        """Returns whether `path` is a folder."""
        return os.path.isdir(self.absolute(path))

    def names_in(self, folder: str) -> list[str]:
        """Returns the names in a folder on disk, ignored by git or not."""
        return names_in(self.absolute(folder))

    def upwards(self, folder: str) -> list[str]:
        """Returns `folder` and the folders above it that may be looked in."""
        return list(upwards(folder, self.top))

    def sources(self, folder: str) -> list[str]:
        """Returns the source files below `folder` that git lists, but for a nested project's."""
        return list(filter(self.covers, self._named(folder, self.recipe.sources)))

    def markers(self, folder: str) -> list[str]:
        """Returns the markers of the project in `folder` and of those nested in it."""
        names = self.recipe.markers
        start = len(prefix_of(folder))
        found = {path for path in self._named(folder, names) if not is_aside(parent(path[start:]))}
        found.update(join(folder, name) for name in self.names_in(folder) if has_name(name, names))
        return sorted(found)

    def absolute(self, path: str) -> str:
        """Returns where a workspace-relative path is on disk."""
        return os.path.normpath(os.path.join(self.workspace, path))

    def resolve(self, base: str, target: str, *, real: bool = False) -> str:
        """Returns the workspace-relative form of a path that a file in `base` names."""
        path = self.absolute(os.path.join(base, target.replace("\\", "/")))
        try:
            if b"\0" in os.fsencode(path):
                return self.root
            path = os.path.relpath(os.path.realpath(path) if real else path, self.workspace)
        except (OSError, ValueError):  # No file can have this name, or it is on another drive.
            return self.root
        return "" if path == "." else path.replace(os.sep, "/")

    def _enclosing(self, path: str) -> Iterator[str]:
        """Yields `path` and the folders above it, as far as the nested project that it is in."""
        for folder in upwards(path, self.top):
            yield folder
            if folder in self._nested:
                return

    def _enter(self, folder: str) -> None:
        markers = filter(self.covers, self.once(InputFinder.markers, folder))
        for holder in {*self.upwards(folder), *map(parent, markers)}:
            self.files.update(join(holder, name) for name in self.recipe.local_state)
        if home := self.recipe.part("inputs"):
            home.read_folder(self, folder)

    def _named(self, folder: str, names: tuple[str, ...]) -> list[str]:
        start, suffixes = len(prefix_of(folder)), endings(names)
        return [
            path
            for path in under(self._listed, folder)
            if path.endswith(suffixes)
            and has_name(path, names)
            and not self._excluded.matches(path[start:])
        ]
