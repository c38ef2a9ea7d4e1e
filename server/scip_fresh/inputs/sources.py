"""Decides which files a whole index has a document for."""

import os
from collections.abc import Callable
from functools import cache, lru_cache

from scip_fresh.files.paths import parent, prefix_of
from scip_fresh.files.patterns import Patterns
from scip_fresh.files.tree import Tree
from scip_fresh.indexers.detection import nested_markers
from scip_fresh.indexers.names import is_foreign
from scip_fresh.indexers.recipe import Recipe
from scip_fresh.inputs.roles import lies_in
from scip_fresh.inputs.target import Target


def sources_of(tree: Tree, target: Target) -> list[str]:
    """Returns the project's own sources, sorted and relative to its folder."""
    if not target.recipe:
        return []
    start, is_source = len(prefix_of(target.root)), own_files(target, target.recipe.sources)
    listed = {path for path in tree.listing.under(target.root) if is_source(path[start:])}
    if nested := set(map(parent, nested_projects(tree, target.recipe))):
        listed = {path for path in listed if not lies_in(nested, target.root, parent(path))}
    # Git also lists files that were deleted, or that a sparse checkout leaves out.
    return sorted(path[start:] for path in listed if tree.is_file(path))


def nested_projects(tree: Tree, recipe: Recipe) -> list[str]:
    """Returns the markers on disk that the indexer of a project above them does not enter."""
    markers = nested_markers(recipe, tree.listing.under(""), tree.read)
    return [path for path in markers if os.path.isfile(tree.absolute(path))]


def own_files(target: Target, patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Returns a test for the matching files that are neither excluded nor someone else's."""
    return _test_for(patterns, target.recipe.exclude if target.recipe else (), target.exclude)


@lru_cache(maxsize=8)
def _test_for(
    patterns: tuple[str, ...], by_recipe: tuple[str, ...], by_user: tuple[str, ...]
) -> Callable[[str], bool]:
    """Each test remembers its answers for folders, which are most of its work."""
    wanted, foreign = Patterns(patterns), cache(is_foreign)
    skipped, excluded = Patterns(("*.min.js", *by_recipe)), Patterns(by_user)

    def is_own(path: str) -> bool:
        return wanted.matches(path) and not (
            foreign(parent(path)) or skipped.matches(path) or excluded.matches(path)
        )

    return is_own
