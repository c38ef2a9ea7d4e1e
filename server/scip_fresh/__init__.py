"""Says whether a SCIP index is stale and why.

The library's names load on first use, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from scip_fresh.library import *  # noqa: F403


def __getattr__(name: str) -> object:
    # Submodules and dunder probes must not load the library.
    if name == "__all__" or "_" in name.strip("_") or name[0].isupper():
        return getattr(import_module("scip_fresh.library"), name)
    raise AttributeError(f"module 'scip_fresh' has no attribute {name!r}")
