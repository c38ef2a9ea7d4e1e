"""Tells which installed package a file belongs to, so that a change is shown by that name."""

import re
from collections.abc import Mapping

from scip_fresh.model.findings import Changed
from scip_fresh.model.wording import package_name

_NODE = re.compile(r"(?:.*/)?node_modules/(?:@[^/]+/)?[^/]+", re.DOTALL)
_PYTHON = re.compile(r"(?:.*/)?(?:site|dist)-packages/[^/]+", re.DOTALL)
_FOLDERS = ("node_modules", "site-packages", "dist-packages")


def node_package_of(path: str) -> str | None:
    """Returns the folder of the npm package that holds `path`."""
    found = _NODE.match(path)
    return found[0] if found else None


def by_package(changes: Mapping[str, Changed]) -> dict[str, Changed]:
    """Puts one change in the place of all those in each installed package."""
    grouped: dict[str, Changed] = {}
    packages: dict[str, tuple[str, Changed]] = {}
    for path, how in changes.items():
        found = (_NODE.match(path) or _PYTHON.match(path)) if how.role != "indexer" else None
        if not (found or path.endswith(_FOLDERS)):
            grouped[path] = how
            continue
        folder = found[0] if found else path
        change = Changed(how.change if path == folder else "modified", "dependency")
        # A package can lie in several places, such as a link and its target. The plainest wins.
        other = packages.setdefault(name := package_name(folder), (folder, change))[0]
        if (len(folder), folder) < (len(other), other) or path == other:
            packages[name] = folder, change
    return grouped | dict(packages.values())
