"""Matches paths against gitignore-style patterns, quickly for the common forms."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_PLAIN = r"[\w.+@-]"
_NAME = re.compile(rf"{_PLAIN}*\*?{_PLAIN}*")
_FOLDER = re.compile(rf"/?{_PLAIN}+/")
# The time that a match can take grows with a path's length to the power of its wildcards.
_MOST_IN_A_NAME = 4
_MOST_IN_ALL = 8


class Patterns:
    """A list of patterns in gitignore syntax.

    Names with at most one `*`, and plain folder names, are answered by string operations.
    Anything else goes to pathspec, which costs far more to import and for each path.
    """

    def __init__(self, lines: tuple[str, ...]) -> None:
        self.lines = lines
        names = [line for line in lines if line and _NAME.fullmatch(line)]
        folders = [line for line in lines if _FOLDER.fullmatch(line)]
        if any(line.startswith("!") for line in lines):
            names, folders = [], []  # With a negation, order matters.
        rest = tuple(line for line in lines if line not in names and line not in folders)
        for line in rest:
            wildcards = [len(re.findall(r"\*+", name)) for name in line.split("/")]
            if max(wildcards) > _MOST_IN_A_NAME or sum(wildcards) > _MOST_IN_ALL:
                limit = f"{_MOST_IN_A_NAME} wildcards in a name or {_MOST_IN_ALL} in all"
                raise ValueError(f'"{line[:100]}" has more than {limit}')
        self._spec = gitignore_spec(rest) if rest else None
        self._suffixes = tuple(name[1:] for name in names if name[0] == "*")
        self._names = frozenset(name for name in names if "*" not in name)
        self._affixes = [name.split("*") for name in names if "*" in name[1:]]
        self._inner_folders = frozenset(line[:-1] for line in folders if line[0] != "/")
        self._top_folders = tuple(line[1:] for line in folders if line[0] == "/")
        self._folder_matches: dict[str, bool] = {"": False}

    def matches(self, path: str) -> bool:
        """Returns whether the file at `path`, or a folder above it, is matched."""
        folder, _, name = path.rpartition("/")
        if self._matches_name(name):
            return True
        inside = self._folder_matches.get(folder)
        if inside is None:
            inside = self._folder_matches[folder] = path.startswith(self._top_folders) or any(
                part in self._inner_folders or self._matches_name(part)
                for part in folder.split("/")
            )
        return inside or (self._spec is not None and self._spec.match_file(path))

    def _matches_name(self, name: str) -> bool:
        if name.endswith(self._suffixes) or name in self._names:
            return True
        for start, end in self._affixes:
            if name.startswith(start) and name.endswith(end, len(start)):
                return True
        return False


@cache
def gitignore_spec(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    """Compiles patterns with pathspec. Raises ValueError for one that is not valid."""
    from pathspec import GitIgnoreSpec  # It takes 15 ms to load, and most checks need none.

    return GitIgnoreSpec.from_lines(lines)
