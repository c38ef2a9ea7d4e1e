"""Says from a file's path alone what it is to an index: a source, configuration, or nothing."""

from collections.abc import Callable, Collection
from itertools import takewhile
from typing import NamedTuple

from scip_fresh.files.paths import upwards, within
from scip_fresh.files.patterns import Patterns
from scip_fresh.model.names import SLICES, STATE
from scip_fresh.model.report import Role

_OUTPUTS = (f"{STATE}/", f"{SLICES}/")


class Roles(NamedTuple):
    """The patterns and places of one index. It is immutable, and never looks at the disk."""

    output: str
    bases: tuple[str, ...]
    """The index's root, then the other folders that the patterns apply in."""
    wanted: Patterns
    config: Patterns
    """Which of the wanted files are configuration."""
    is_skipped: Callable[[str], bool]
    """Says what the recipe leaves out, unless the index has a document there."""
    excluded: Patterns
    named: frozenset[str]
    """Files that count whether or not git ignores them."""
    above: frozenset[str]
    """The folders whose configuration the project inherits."""
    beside: frozenset[str]
    """The folders whose sources count although git does not list them."""
    nested: frozenset[str] = frozenset()
    """The folders of other projects, which the patterns of a base above them do not enter."""

    def of(self, path: str) -> Role | None:
        """Returns the role that the patterns give a file, whether or not git ignores it."""
        is_made = path.endswith(".scip") or path.startswith(_OUTPUTS)
        if path == self.output or (is_made and path not in self.named):
            return None
        if self.excludes(path):
            return None
        folder, _, name = path.rpartition("/")
        if path in self.named:
            own = within(self.bases[0], path)
            wanted = self.wanted.matches(name) or (own and self.wanted.matches(own))
            return "source" if wanted and not self.config.matches(name) else "config"
        for base in self.bases:
            below = within(base, path)
            if below and self.wanted.matches(below) and not lies_in(self.nested, base, folder):
                if folder in self.beside or not self.is_skipped(below):
                    return "config" if self.config.matches(below) else "source"
        if folder in self.above and self.config.matches(name) and self.wanted.matches(name):
            return "config"
        if folder in self.beside and self.wanted.matches(name):
            return "config" if self.config.matches(name) else "source"
        return None

    def excludes(self, path: str) -> bool:
        """Returns whether the configuration's `exclude` matches a file."""
        own = within(self.bases[0], path) if self.excluded.lines else None
        return own is not None and self.excluded.matches(own)


def lies_in(projects: Collection[str], base: str, folder: str) -> bool:
    """Returns whether `folder` is in one of these projects, and that project below `base`."""
    return bool(projects) and any(
        above in projects for above in takewhile(base.__ne__, upwards(folder))
    )


class Sources(NamedTuple):
    """The source files of an index at one moment."""

    documents: Collection[str] = ()
    roles: Roles | None = None
    """Says which other files are sources."""
    among: tuple[Collection[str], ...] | None = None
    """The other inputs, where they are known."""

    def hold(self, path: str) -> bool:
        """Returns whether this file is one of them."""
        if path in self.documents:
            return True
        is_input = self.among is None or any(path in inputs for inputs in self.among)
        return is_input and self.roles is not None and self.roles.of(path) == "source"
