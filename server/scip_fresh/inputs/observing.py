"""Turns the trace of a run into the inputs that its stamp records."""

import os
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from scip_fresh.files.digests import UNPROVEN, digest_bytes
from scip_fresh.files.paths import is_outside, parent, with_ancestors
from scip_fresh.files.reading import content_of
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import as_git_spells, links_on_the_way, relative
from scip_fresh.indexers.names import endings
from scip_fresh.indexers.recipe import Recipe
from scip_fresh.indexers.trace import Trace
from scip_fresh.inputs.observed import (
    ListedFolder,
    Observed,
    UsedKeys,
    digest_keys,
    entry_at,
    kind_in,
)
from scip_fresh.inputs.packages import node_package_of
from scip_fresh.model.names import STATE


class Observation(NamedTuple):
    """The digest of each file as the indexer read it, and all else that it saw."""

    digests: dict[str, str]
    observed: Observed


def observe(tree: Tree, recipe: Recipe, trace: Trace, documents: Collection[str]) -> Observation:
    """Returns the inputs in a trace. The indexer's own files are summed up by their manifests."""
    names = _Names(tree, trace, documents)
    digests = {name: digest for path, digest in trace.digests.items() if (name := names.of(path))}
    manifests = {}
    for path in trace.used_keys.keys() - trace.whole:
        if (name := names.of(path)) in digests:
            keys, content = tuple(sorted(trace.used_keys[path])), content_of(path)
            if content is None or digest_bytes(content) != digests[name]:
                digests[name] = UNPROVEN
            elif digest := digest_keys(path, content, keys):
                manifests[name] = UsedKeys(keys, digest)
    sources = endings(recipe.sources)
    listings = [
        _listing(name, wanted or sources + recipe.listed, deep, entries)
        for (path, wanted, deep), entries in sorted(trace.listings.items())
        if (name := names.of(path)) is not None
    ]
    code = [f"{package}/package.json" for package in sorted(names.code_packages)]
    observed = Observed(
        entries=_entries(tree, trace, names, digests),
        listings=tuple(listings),
        manifests=dict(sorted(manifests.items())),
        code={path: digest for path in code if (digest := _digest_now(tree, path))},
        endings=sources,
        folders_are_modules=recipe.folders_are_modules,
    )
    return Observation(digests, observed)


def _listing(folder: str, wanted: tuple[str, ...], deep: bool, names: list[str]) -> ListedFolder:
    # Pyright lists a folder above the workspace to find the way in, not to walk the neighbours.
    if deep and folder and _is_ancestor(folder):
        deep, names = False, [name for name in names if name.endswith(wanted)]
    return ListedFolder(folder, wanted, deep, tuple(sorted(names)))


def _digest_now(tree: Tree, path: str) -> str:
    tree.digests.refresh([path])
    return tree.digests.of(path)


def _entries(tree: Tree, trace: Trace, names: "_Names", read: Collection[str]) -> dict[str, str]:
    kinds = {name: kind for path, kind in trace.kinds.items() if (name := names.of(path))}
    folders = with_ancestors(map(parent, kinds))
    pending = [path for path in kinds.keys() | folders if not _is_ancestor(path)]
    entries: dict[str, str] = {}
    while pending:
        path = pending.pop()
        entry = entry_at(tree.absolute(path))
        # What changed after the indexer looked is recorded as the indexer saw it.
        entries[path] = entry if kinds.get(path, kind_in(entry)) == kind_in(entry) else kinds[path]
        if entry != kind_in(entry):
            chain = map(names.of, links_on_the_way(tree.absolute(path)))
            pending += [link for link in chain if link and link not in entries]
    return {
        path: entry
        for path, entry in sorted(entries.items())
        if not (entry == "file" and path in read)
        and not (entry == "" and entries.get(parent(path)) in ("", "file"))
    }


def _is_ancestor(path: str) -> bool:
    return not path.replace("..", "").strip("/")


class _Names:
    """Gives each traced path the name that it has in a stamp, or None if it is no input."""

    def __init__(self, tree: Tree, trace: Trace, documents: Collection[str]) -> None:
        self._tree = tree
        self._inside = os.path.join(tree.workspace, "")
        self.of = cache(self._of)
        code = set(map(self._spell, trace.code))
        self._code = code.difference(documents)
        self.code_packages = {package for path in code if (package := node_package_of(path))}
        self._installed = tuple(f"{path}/" for path in self.code_packages if is_outside(path))

    def _of(self, path: str) -> str | None:
        name = self._spell(path)
        is_ours = f"{name}/".startswith((f"{STATE}/", "/proc/", "/dev/", *self._installed))
        return None if is_ours or name in self._code or "__pycache__" in name else name

    def _spell(self, path: str) -> str:
        """What moves with a checkout is relative, and what belongs to the machine is absolute."""
        if path.startswith(self._inside):
            return as_git_spells(path[len(self._inside) :])
        near = relative(path, self._tree.workspace)
        below = near.split("/")[near.split("/").count("..") :]
        is_inherited = len(below) <= 1 or below[0] == "node_modules"
        highest = max(self._tree.top, "..", key=len)
        is_near = len(near) - len("/".join(below)) <= len(highest) + 1
        return near if is_inherited or is_near else path.replace(os.sep, "/")
