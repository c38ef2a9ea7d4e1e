"""Decides which files on disk are inputs of an index."""

import os
from collections.abc import Iterator
from functools import cache

from scip_fresh.files.digests import digest_environment
from scip_fresh.files.folder_links import files_behind
from scip_fresh.files.paths import is_outside, join, parent, within
from scip_fresh.files.reading import paths_in
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import relative
from scip_fresh.inputs.roles import Roles
from scip_fresh.inputs.stamps import StoredScope


class Scope:
    """The inputs of one index, apart from its documents."""

    def __init__(self, tree: Tree, roles: Roles, stored: StoredScope) -> None:
        self.tree = tree
        self.roles = roles
        self.role = roles.of
        self.stored = stored
        self.environments = frozenset(stored.environments)

    def includes(self, path: str) -> bool:
        """Returns whether a file is an input, if it exists."""
        role = self.role(path)
        if role is None:
            return False
        return (
            path in self.tree.listing.files
            or path in self.roles.named
            or (role == "source" and parent(path) in self.roles.beside)
            or (is_outside(path) and parent(path) in self.roles.above)
        )

    def candidates(self) -> Iterator[str]:
        """Yields, with repeats, every path that could be an input."""
        for base in self.roles.bases:
            yield from self.tree.listing.under(base)
        yield from self.unlisted_candidates()

    def unlisted_candidates(self) -> Iterator[str]:
        """Yields the candidates that lie outside the listed trees."""
        yield from self.roles.named
        for folder in self.roles.above | self.roles.beside:
            yield from paths_in(self.tree.workspace, folder)

    def folders(self) -> set[str]:
        """Returns the folders that hold the unlisted candidates."""
        return {*self.roles.above, *self.roles.beside, *map(parent, self.roles.named)}

    def digest(self, path: str) -> str:
        """Returns the digest of an input as it is now."""
        if path in self.environments:
            return digest_environment(self.tree.absolute(path))
        return self.tree.digests.of(path)


def with_linked_sources(tree: Tree, roles: Roles) -> Roles:
    """Takes in the sources that only a link to a folder brings in."""
    by_name = not any("/" in line for line in roles.wanted.lines)

    def is_skipped(folder: str) -> bool:
        below = [path for base in roles.bases if (path := within(base, folder + "/_"))]
        return all(roles.is_skipped(path) or roles.excluded.matches(path) for path in below)

    @cache
    def real(folder: str) -> str:
        return relative(os.path.realpath(tree.absolute(folder)), tree.workspace)

    def is_a_way_out(link: str) -> bool:
        leads_back = not is_outside(relative(tree.absolute(link), tree.absolute(real(link))))
        held = by_name and any(within(base, real(link)) for base in roles.bases)
        return not (leads_back or held or is_skipped(link))

    links = filter(is_a_way_out, tree.folder_links())
    folders = {
        parent(path)
        for path in files_behind(tree.workspace, links, is_skipped)
        if roles.of(path) == "source"
        and not roles.of(join(real(parent(path)), path.rpartition("/")[2]))
    }
    return roles._replace(beside=roles.beside | folders)
