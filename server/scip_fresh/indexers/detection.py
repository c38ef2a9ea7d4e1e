"""Finds the projects in a workspace from its list of files. It runs nothing."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from scip_fresh.files.paths import parent, prefix_of, upwards
from scip_fresh.files.patterns import Patterns
from scip_fresh.indexers.catalog import RECIPES
from scip_fresh.indexers.names import endings, has_name, is_aside
from scip_fresh.indexers.recipe import Recipe

_MARKERS = tuple(marker for recipe in RECIPES for marker in recipe.markers)
# Languages with no recipe. They only count against calling a workspace with no marker Python.
_OTHER_CODE = (".swift", ".m", ".hs", ".ml", ".ex", ".erl", ".clj", ".lua", ".pl", ".zig", ".jl")
_SAMPLE_STEP = 4096
_SAMPLE_WIDTH = 1024
_FEW_PREFIXES = 16

Read = Callable[[str], bytes | None]


class Project(NamedTuple):
    """A folder that one indexer can index."""

    root: str
    recipe: Recipe


def find_projects(files: Collection[str], read: Read) -> list[Project]:
    """Returns the workspace's projects, ordered by root and then by recipe."""
    listing = _Listing(files)
    all_markers = list(filter(is_marker, listing.ending_with(endings(_MARKERS))))
    markers = [path for path in all_markers if not is_aside(parent(path))]
    if not markers:
        return [Project("", r) for r in RECIPES if r.needs_no_marker and _dominates(r, listing)]
    projects = []
    for recipe in RECIPES:
        marked = {_folder_of(path, recipe) for path in markers if has_name(path, recipe.markers)}
        roots = {root for root in marked if len(marked.intersection(upwards(root))) == 1}
        if roots:
            inner = (path for path in all_markers if parent(path) not in roots)
            bounds = roots.union(map(parent, nested_markers(recipe, inner, read)))
            found = _with_sources(bounds & marked, bounds, recipe, listing)
            projects += [Project(root, recipe) for root in found]
    return sorted(projects, key=lambda project: project.root)


def nested_markers(recipe: Recipe, paths: Iterable[str], read: Read) -> list[str]:
    """Returns the markers among these paths that the indexer of a project above does not enter."""
    if not recipe.nests:
        return []
    suffixes = endings(recipe.markers)
    markers = [
        p for p in paths if p.endswith(suffixes) and has_name(p, recipe.markers) and "/" in p
    ]
    if markers and (membership := recipe.part("membership")):
        read = cache(read)
        return [path for path in markers if not membership.is_member(parent(path), read)]
    return markers


def is_marker(path: str) -> bool:
    """Returns whether this file's coming or going can change which projects there are."""
    return has_name(path, _MARKERS)


class _Listing:
    """All paths in one reversed string, where a pattern can find their endings.

    At 100,000 files that finds the projects in 15 ms. One loop over the paths takes 27 ms.
    """

    def __init__(self, files: Collection[str]) -> None:
        self._text = "\0".join(["", *files, ""])[::-1]

    def ending_with(self, suffixes: tuple[str, ...]) -> Iterator[str]:
        return (match[1][::-1] for match in self._pattern(suffixes).finditer(self._text))

    def sample(self, suffixes: tuple[str, ...]) -> Iterator[str]:
        """Yields some of the paths with these endings, from all over the list."""
        search = self._pattern(suffixes).search
        for start in range(0, len(self._text), _SAMPLE_STEP):
            if match := search(self._text, start, start + _SAMPLE_WIDTH):
                yield match[1][::-1]

    @staticmethod
    def _pattern(suffixes: tuple[str, ...]) -> re.Pattern[str]:
        choices = "|".join(re.escape(suffix[::-1]) for suffix in suffixes)
        return re.compile(f"\0((?:{choices})[^\0]*+)(?=\0)")


def _folder_of(marker: str, recipe: Recipe) -> str:
    """Returns the folder that a marker stands for: one that a build wrote is for the one above."""
    in_build = recipe.build_folders and re.search(f"(?:^|/)(?:{recipe.build_folders})/", marker)
    return marker[: in_build.start()] if in_build else parent(marker)


def _with_sources(roots: set[str], bounds: set[str], recipe: Recipe, listing: _Listing) -> set[str]:
    """Returns the roots that have a source of their own, which is one with no bound in between."""
    suffixes = endings(recipe.sources)
    excluded = Patterns(recipe.exclude)
    owner_of = cache(lambda folder: next(filter(bounds.__contains__, upwards(folder)), None))
    waiting = set(roots)
    prefixes = tuple(map(prefix_of, roots)) if len(roots) <= _FEW_PREFIXES else ("",)
    # A sample settles the large projects at once, which leaves few to look for in the full list.
    for path in chain(listing.sample(suffixes), listing.ending_with(suffixes)):
        if path.startswith(prefixes) and (root := owner_of(parent(path))) is not None:
            if root in waiting and not excluded.matches(path[len(prefix_of(root)) :]):
                waiting.remove(root)
                if not waiting:
                    break
                if len(waiting) <= _FEW_PREFIXES:
                    prefixes = tuple(map(prefix_of, waiting))
    return roots - waiting


def _dominates(recipe: Recipe, listing: _Listing) -> bool:
    """Returns whether no language has more files than the recipe's, fixtures and the like apart."""
    aside = cache(is_aside)

    def kept(suffixes: tuple[str, ...]) -> Iterator[str]:
        return (path for path in listing.ending_with(suffixes) if not aside(parent(path)))

    own = kept(endings(recipe.sources))
    if next(own, None) is None:
        return False
    rivals = {suffix: suffix for suffix in _OTHER_CODE}
    rivals |= {s: r.language for r in RECIPES if r is not recipe for s in endings(r.sources)}
    counts = Counter(rivals[path[path.rindex(".") :]] for path in kept(tuple(rivals)))
    most = max(counts.values(), default=0)
    return 1 + len(list(islice(own, most))) >= most
