"""An index to judge or build."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Literal, NamedTuple

from scip_fresh.files.paths import is_outside, join, within
from scip_fresh.files.patterns import Patterns
from scip_fresh.indexers.catalog import RECIPES
from scip_fresh.indexers.recipe import Recipe
from scip_fresh.inputs.stamps import Stamp

DEFAULT_TIMEOUT = 1800.0
ANY_SOURCE = tuple(dict.fromkeys(pattern for recipe in RECIPES for pattern in recipe.sources))
ANY_CONFIG = tuple(dict.fromkeys(pattern for recipe in RECIPES for pattern in recipe.config))


class Target(NamedTuple):
    """One index of the workspace, whether or not it exists."""

    name: str
    path: str
    root: str = ""
    kind: Literal["scip", "artifact"] = "scip"
    recipe: Recipe | None = None
    command: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    timeout: float = DEFAULT_TIMEOUT
    configured: bool = False
    expected: bool = True
    has_slice: bool = False
    ours: bool = True
    """False for a `*.scip` file with no default name, no stamp and no configuration.

    It is replaced only when the user names it.
    """
    counts: bool = True
    """False for such a file beside an index of ours. It sways neither exit code nor status."""

    @property
    def lies_outside(self) -> bool:
        """Returns whether the file is outside the workspace, where scip-fresh only ever reads."""
        return is_outside(self.path)

    def named_inputs(self) -> list[str]:
        """Returns the inputs spelled out in full. They count even if git ignores them."""
        return list(_spelled_out(self.root, self.inputs))

    def takes(self, other: "Target") -> bool:
        """Returns whether another index is among the inputs that the configuration gives."""
        return bool(self.inputs and self.taken_from({other.path: other}, [other]))

    def taken_from(self, by_path: Mapping[str, "Target"], others: list["Target"]) -> list["Target"]:
        """Returns the indexes that it names, and those of `others` that its patterns match.

        A pattern never matches a `*.scip` file.
        """
        paths = [path for path in _spelled_out(self.root, self.inputs) if path in by_path]
        for other in others:
            below = None if other.path.endswith(".scip") else within(self.root, other.path)
            if below and _patterns(self.inputs).matches(below):
                paths += [] if _patterns(self.exclude).matches(below) else [other.path]
        return [by_path[path] for path in dict.fromkeys(paths) if path != self.path]

    def is_built_as(self, stamp: Stamp) -> bool:
        """Returns whether the stamp records the way that this index is built now."""
        same_recipe = not self.recipe or self.recipe.name == stamp.scope.recipe
        same_command = (self.command, self.root) == (stamp.command, stamp.root)
        return same_command and (same_recipe or bool(self.command) or stamp.adopted)


def chains(targets: Sequence[Target]) -> dict[Target, list[Target]]:
    """Returns, for each target, those that it is built from."""
    by_path = {target.path: target for target in targets}
    derived = [target for target in targets if not target.path.endswith(".scip")]
    return {t: t.taken_from(by_path, derived) if t.inputs else [] for t in targets}


def in_build_order(targets: Sequence[Target]) -> Sequence[Target]:
    """Puts each target after those that it is built from."""
    try:
        return list(TopologicalSorter(chains(targets)).static_order())
    except CycleError:
        return targets


_patterns = lru_cache(4096)(Patterns)


@lru_cache(4096)
def _spelled_out(root: str, inputs: tuple[str, ...]) -> tuple[str, ...]:
    plain = (line.lstrip("/") for line in inputs if not re.search(r"^[!#]|[*?\[\\]|/$", line))
    return tuple(join(root, path) for path in filter(Patterns(inputs).matches, plain))
