"""The project that is about to be indexed, and what its shape adds to a recipe."""

import os
from collections.abc import Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple

from scip_fresh.indexing.recipes.catalog import Recipe


class Site(NamedTuple):
    """A project, and a temporary folder for this run."""

    recipe: Recipe
    workspace: str
    root: str
    files: Collection[str]
    scratch: str
    # The absolute path of what will run.
    program: str

    def path(self, *parts: str) -> str:
        """Returns the absolute path of something in the project's folder."""
        return os.path.normpath(os.path.join(self.workspace, self.root, *parts))


class Variant(NamedTuple):
    """Additions to a recipe's command."""

    arguments: tuple[str, ...] = ()
    env: Mapping[str, str] = MappingProxyType({})
    scratch_files: Mapping[str, str] = MappingProxyType({})
    notices: tuple[str, ...] = ()
    identity: tuple[str, ...] = ()
