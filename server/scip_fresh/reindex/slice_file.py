"""Keeps the `scip` slice in step with a new index."""

import json
import os

from scip_fresh.inputs.slices import read_slice
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.model.names import SCIP_SLICE
from scip_fresh.reindex import store
from scip_fresh.workspace.guard import inside


def update_slice(workspace: str, scratch: str, stamp: Stamp) -> None:
    """Rewrites the `scip` slice's keys for a new index, and keeps any others."""
    inside(workspace, os.path.dirname(SCIP_SLICE), "the folder")
    old = read_slice(workspace, "scip")[0]
    new = old | {
        "last_indexed_commit": stamp.commit or "",
        "files_indexed": len(stamp.documents),
        "files_in_repo": len(stamp.documents),
        "indexer_errors": 0,
        "last_indexed_at": stamp.indexed_at.isoformat(),
    }
    if new != old:
        content = json.dumps(new, indent=2).encode() + b"\n"
        store.write(scratch, os.path.join(workspace, SCIP_SLICE), content)
