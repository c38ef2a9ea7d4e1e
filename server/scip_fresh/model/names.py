"""The fixed names that scip-fresh uses, most of them places in a workspace."""

CONFIG_FILE = "scip-fresh.toml"
DEFAULT_INDEX = "index.scip"

STATE = ".scip-fresh"
STAMPS = f"{STATE}/stamps"
CACHE = f"{STATE}/cache"
CHOICES = f"{STATE}/choices"

SLICES = ".codegenie/context/raw"
SCIP_SLICE = f"{SLICES}/scip.json"
SLICE_INDEX = f"{SLICES}/scip-index.scip"

PLUGIN_GROUP = "scip_fresh.checks"
"""The group of entry points through which a package adds a check."""

CHECK_FAILED = "freshness_construction_failed_"
"""How the identifier of a check that raised starts."""
