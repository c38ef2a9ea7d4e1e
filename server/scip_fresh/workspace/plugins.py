"""Loads the built-in checks, and those that other packages add."""

import sys
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module

from scip_fresh.host.entry_points import may_have_entry_points
from scip_fresh.model.errors import PluginError
from scip_fresh.model.names import PLUGIN_GROUP
from scip_fresh.model.registry import FreshnessRegistry, default_freshness_registry
from scip_fresh.model.text import sanitise


def installed_checks() -> FreshnessRegistry:
    """Returns the default registry with every plugin loaded. Raises PluginError if one fails."""
    if failure := _load():
        raise PluginError(failure)
    return default_freshness_registry


@cache
def _load() -> str | None:
    import_module("scip_fresh.checks")
    if not may_have_entry_points(PLUGIN_GROUP):
        return None
    from importlib.metadata import entry_points  # It takes 20 ms to load.

    for plugin in sorted(entry_points(group=PLUGIN_GROUP), key=lambda plugin: plugin.name):
        try:
            with redirect_stdout(sys.stderr):
                plugin.load()
        except (Exception, SystemExit) as error:
            package = plugin.dist.name if plugin.dist else plugin.module
            cause = sanitise(f"{type(error).__name__}: {error}", 300).rstrip(".")
            return sanitise(
                f'The check plugin "{plugin.name}" failed to load: {cause}. '
                f"Repair or uninstall the package {package}.",
                1000,
            )
    return None
