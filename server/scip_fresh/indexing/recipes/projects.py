"""Finds the projects in a workspace from its list of files alone."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

from scip_fresh.evidence.paths import parent
from scip_fresh.evidence.patterns import Patterns
from scip_fresh.indexing.recipes.catalog import RECIPES, Recipe
from scip_fresh.indexing.recipes.paths import endings, has_name, is_aside, prefix_of, upwards

_MARKERS = tuple(marker for recipe in RECIPES for marker in recipe.markers)
# Languages with no recipe. They only count against calling a workspace with no marker Python.
_OTHER_CODE = endings(
    ("*.swift", "*.m", "*.hs", "*.ml", "*.ex", "*.erl", "*.clj", "*.lua", "*.pl", "*.zig", "*.jl")
)
_TAIL = 3
_SAMPLE_STEP = 61


class Project(NamedTuple):
    """A folder that one indexer can index."""

    root: str
    recipe: Recipe


def find_projects(files: Collection[str]) -> list[Project]:
    """Returns the workspace's projects, ordered by root and then by recipe."""
    listing = _Listing(files)
    markers = [
        path
        for path in listing.ending_with(endings(_MARKERS))
        if is_marker(path) and not is_aside(parent(path))
    ]
    if not markers:
        return [Project("", r) for r in RECIPES if r.needs_no_marker and _dominates(r, listing)]
    projects = []
    for recipe in RECIPES:
        marked = {parent(path) for path in markers if has_name(path, recipe.markers)}
        roots = [root for root in marked if len(marked.intersection(upwards(root))) == 1]
        if roots:
            projects += [Project(root, recipe) for root in _with_sources(roots, recipe, listing)]
    return sorted(projects, key=lambda project: project.root)


def is_marker(path: str) -> bool:
    """Returns whether this file's coming or going can change which projects there are."""
    return has_name(path, _MARKERS)


class _Listing:
    """Paths grouped by their last characters, so that one pass serves every question."""

    def __init__(self, files: Collection[str]) -> None:
        groups: defaultdict[str, list[str]] = defaultdict(list)
        tail = slice(-_TAIL, None)
        for path in files:
            groups[path[tail]].append(path)
        self._groups = groups

    def ending_with(self, suffixes: tuple[str, ...]) -> Iterator[str]:
        for tail, paths in self._groups.items():
            if tail.endswith(suffixes):
                yield from paths
            elif longer := tuple(suffix for suffix in suffixes if suffix.endswith(tail)):
                yield from (path for path in paths if path.endswith(longer))


def _with_sources(roots: list[str], recipe: Recipe, listing: _Listing) -> set[str]:
    sources = list(listing.ending_with(endings(recipe.sources)))
    excluded = Patterns(recipe.exclude)
    waiting = tuple(map(prefix_of, roots))
    # A sample settles the large projects at once, which leaves few to look for in the full list.
    for path in chain(sources[::_SAMPLE_STEP], sources):
        if path.startswith(waiting):
            prefix = next(prefix for prefix in waiting if path.startswith(prefix))
            if not excluded.matches(path[len(prefix) :]):
                waiting = tuple(other for other in waiting if other != prefix)
                if not waiting:
                    break
    return {root for root in roots if prefix_of(root) not in waiting}


def _dominates(recipe: Recipe, listing: _Listing) -> bool:
    def count(suffixes: tuple[str, ...]) -> int:
        folders = [parent(path) for path in listing.ending_with(suffixes)]
        aside = set(filter(is_aside, set(folders)))
        return sum(folder not in aside for folder in folders)

    rivals = [endings(other.sources) for other in RECIPES if other is not recipe]
    rivals += [(suffix,) for suffix in _OTHER_CODE]
    return count(endings(recipe.sources)) >= max(1, *map(count, rivals))
