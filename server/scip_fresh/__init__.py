"""Says whether a SCIP index is stale and why.

The library's names load on first use. They need pydantic, which takes 100 ms to load, and which
a command can do without.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"


if TYPE_CHECKING:
    from scip_fresh.library import *  # noqa: F403


def __getattr__(name: str) -> object:
    return getattr(import_module("scip_fresh.library"), name)
