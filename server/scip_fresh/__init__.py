"""Says whether a SCIP index is stale and why.

The library's names load on first use. That lets a command start git before it imports pydantic,
which takes 80 ms.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

__all__ = [
    "Change",
    "CommitsBehind",
    "CoverageGap",
    "DigestMismatch",
    "Fresh",
    "FreshnessRegistry",
    "FreshnessRegistryError",
    "IndexDetails",
    "IndexFreshness",
    "IndexHealth",
    "IndexerError",
    "PluginError",
    "Report",
    "Stale",
    "StaleReason",
    "UsageError",
    "check_workspace",
    "confidence_of",
    "default_freshness_registry",
    "register_index_freshness_check",
]

if TYPE_CHECKING:
    from scip_fresh.library import *  # noqa: F403


def __getattr__(name: str) -> object:
    if name in __all__:
        return getattr(import_module("scip_fresh.library"), name)
    raise AttributeError(f"module 'scip_fresh' has no attribute {name!r}")
