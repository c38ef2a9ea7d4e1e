"""An index to judge or build."""

import re
from collections.abc import Sequence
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
        plain = [line for line in self.inputs if not re.search(r"^[!#]|[*?\[\\]|/$", line)]
        kept = filter(Patterns(self.inputs).matches, (line.lstrip("/") for line in plain))
        return [join(self.root, path) for path in kept]

    def takes(self, other: "Target") -> bool:
        """Returns whether another index is among the inputs that the configuration gives."""
        if not self.inputs or other.path == self.path:
            return False
        if other.path.endswith(".scip"):
            return other.path in self.named_inputs()
        below = within(self.root, other.path) or ""
        wanted = below and Patterns(self.inputs).matches(below)
        return bool(wanted) and not Patterns(self.exclude).matches(below)

    def is_built_as(self, stamp: Stamp) -> bool:
        """Returns whether the stamp records the way that this index is built now."""
        same_recipe = not self.recipe or self.recipe.name == stamp.scope.recipe
        same_command = (self.command, self.root) == (stamp.command, stamp.root)
        return same_command and (same_recipe or bool(self.command) or stamp.adopted)


def in_build_order(targets: Sequence[Target]) -> Sequence[Target]:
    """Puts each target after those that it is built from."""
    graph = {t: list(filter(t.takes, targets)) if t.inputs else [] for t in targets}
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError:
        return targets
