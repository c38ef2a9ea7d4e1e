"""Decides which files are inputs of an index, and in what role."""

import os
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from scip_fresh.files.digests import digest_environment
from scip_fresh.files.folder_links import files_behind
from scip_fresh.files.paths import is_outside, join, parent, upwards, within
from scip_fresh.files.patterns import Patterns
from scip_fresh.files.reading import paths_in
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import relative
from scip_fresh.inputs.stamps import StoredScope
from scip_fresh.model.names import SLICES, STATE
from scip_fresh.model.report import Role

_OUTPUTS = (f"{STATE}/", f"{SLICES}/")


class Rules(NamedTuple):
    """The patterns of one index, relative to its root."""

    wanted: tuple[str, ...]
    config: tuple[str, ...]
    """Which of the wanted files are configuration."""
    skipped: tuple[str, ...]
    """Trees that the recipe leaves out, unless the index has a document there."""
    excluded: tuple[str, ...]


class Scope:
    """The inputs of the index at `output`, apart from its documents."""

    def __init__(
        self,
        tree: Tree,
        output: str,
        root: str,
        rules: Rules,
        extent: StoredScope,
        named: list[str],
    ) -> None:
        """`named` are the files that the configuration spells out."""
        self.tree = tree
        self.extent = extent
        self.bases = (root, *extent.folders)
        self.environments = frozenset(extent.environments)
        self._output = output
        self._wanted, self._config, self._skipped, self._excluded = map(Patterns, rules)
        self._named = self.environments.union(extent.files, named)
        self._beside = frozenset(extent.beside)
        self._above = frozenset(
            f for base in self.bases for f in islice(upwards(base, tree.top), 1, None)
        )

    def role(self, path: str) -> Role | None:
        """Returns the role that the patterns give a file, whether or not git ignores it."""
        is_made = path.endswith(".scip") or path.startswith(_OUTPUTS)
        if path == self._output or (is_made and path not in self._named):
            return None
        own = within(self.bases[0], path)
        if own is not None and self._excluded.lines and self._excluded.matches(own):
            return None
        folder, _, name = path.rpartition("/")
        if path in self._named:
            wanted = self._wanted.matches(name) or (own and self._wanted.matches(own))
            is_source = wanted and not self._config.matches(name)
            return "source" if is_source else "config"
        for base in self.bases:
            below = within(base, path)
            if below and self._wanted.matches(below):
                if folder in self._beside or not self._skipped.matches(below):
                    return "config" if self._config.matches(below) else "source"
        if folder in self._above and self._config.matches(name) and self._wanted.matches(name):
            return "config"
        if folder in self._beside and self._wanted.matches(name):
            return "config" if self._config.matches(name) else "source"
        return None

    def follow_links(self) -> None:
        """Takes in the sources that only a link to a folder brings in."""
        tree = self.tree
        by_name = not any("/" in line for line in self._wanted.lines)

        def is_skipped(folder: str) -> bool:
            below = [path for base in self.bases if (path := within(base, folder + "/_"))]
            left_out = self._skipped.matches, self._excluded.matches
            return all(any(matches(path) for matches in left_out) for path in below)

        @cache
        def real(folder: str) -> str:
            return relative(os.path.realpath(tree.absolute(folder)), tree.workspace)

        def is_a_way_out(link: str) -> bool:
            leads_back = not is_outside(relative(tree.absolute(link), tree.absolute(real(link))))
            held = by_name and any(within(base, real(link)) for base in self.bases)
            return not (leads_back or held or is_skipped(link))

        links = filter(is_a_way_out, tree.folder_links())
        self._beside |= {
            parent(path)
            for path in files_behind(tree.workspace, links, is_skipped)
            if self.role(path) == "source"
            and not self.role(join(real(parent(path)), path.rpartition("/")[2]))
        }

    def includes(self, path: str) -> bool:
        """Returns whether a file is an input, if it exists."""
        role = self.role(path)
        if role is None:
            return False
        return (
            path in self.tree.listing.files
            or path in self._named
            or (role == "source" and parent(path) in self._beside)
            or (is_outside(path) and parent(path) in self._above)
        )

    def candidates(self) -> Iterator[str]:
        """Yields, with repeats, every path that could be an input."""
        for base in self.bases:
            yield from self.tree.listing.under(base)
        yield from self.unlisted_candidates()

    def unlisted_candidates(self) -> Iterator[str]:
        """Yields the candidates that lie outside the listed trees."""
        yield from self._named
        for folder in self._above | self._beside:
            yield from paths_in(self.tree.workspace, folder)

    def folders(self) -> set[str]:
        """Returns the folders that hold the unlisted candidates."""
        return {*self._above, *self._beside, *map(parent, self._named)}

    def digest(self, path: str) -> str:
        """Returns the digest of an input as it is now."""
        if path in self.environments:
            return digest_environment(self.tree.absolute(path))
        return self.tree.digests.of(path)
