"""The fixed places that scip-fresh uses in a workspace."""

CONFIG_FILE = "scip-fresh.toml"
DEFAULT_INDEX = "index.scip"

STATE = ".scip-fresh"
STAMPS = f"{STATE}/stamps"
CACHE = f"{STATE}/cache"

SLICES = ".codegenie/context/raw"
SCIP_SLICE = f"{SLICES}/scip.json"
SLICE_INDEX = f"{SLICES}/scip-index.scip"
