"""The names that programs and plugins import from `scip_fresh`.

Importing this also registers the built-in checks.
"""

import os

import scip_fresh.checks  # noqa: F401
from scip_fresh.model.errors import PluginError, UsageError
from scip_fresh.model.registry import (
    FreshnessRegistry,
    FreshnessRegistryError,
    default_freshness_registry,
    register_index_freshness_check,
)
from scip_fresh.model.report import Change, IndexDetails, IndexHealth, Report
from scip_fresh.model.verdicts import (
    CommitsBehind,
    CoverageGap,
    DigestMismatch,
    Fresh,
    IndexerError,
    IndexFreshness,
    Stale,
    StaleReason,
    confidence_of,
)
from scip_fresh.workspace.startup import open_sound_workspace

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


def check_workspace(
    folder: str | os.PathLike[str] = ".", registry: FreshnessRegistry | None = None
) -> Report:
    """Returns the report that `scip-fresh check` prints for the workspace that holds `folder`."""
    return open_sound_workspace(os.fspath(folder), registry).settled().report()
