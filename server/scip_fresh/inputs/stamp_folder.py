"""Finds the stamps of a workspace, and parses each only once."""

import os
from collections.abc import Callable

from scip_fresh.files.reading import paths_in
from scip_fresh.inputs.stamps import BadStamp, Stamp, read_stamp, stamp_key, stamp_path
from scip_fresh.model.names import STAMPS


class StampFolder:
    """The stamps in `.scip-fresh/` at one moment."""

    def __init__(
        self, workspace: str, digest: Callable[[str], str], earlier: "StampFolder | None"
    ) -> None:
        self._stamps: dict[str, tuple[str, Stamp | BadStamp]] = {}
        for path in paths_in(workspace, STAMPS):
            now = digest(path)
            kept = earlier._stamps.get(path) if earlier else None
            if kept and kept[0] == now:
                self._stamps[path] = kept
            elif now:
                self._stamps[path] = now, _read(workspace, path)

    def of_bytes(self, index_path: str, index_digest: str) -> Stamp | BadStamp | None:
        """Returns the stamp that is tied to these bytes of an index."""
        found = self._stamps.get(stamp_path(index_path, index_digest))
        return found[1] if found else None

    def latest(self) -> dict[str, Stamp]:
        """Returns a stamp for each index that was ever stamped, whatever its bytes are now."""
        usable = [stamp for _, stamp in self._stamps.values() if isinstance(stamp, Stamp)]
        return {stamp.path: stamp for stamp in sorted(usable, key=lambda s: s.indexed_at)}

    def knows(self, index_path: str) -> bool:
        """Returns whether any stamp, even a damaged one, is kept for an index."""
        return any(path.startswith(f"{STAMPS}/{stamp_key(index_path)}.") for path in self._stamps)


def _read(workspace: str, path: str) -> Stamp | BadStamp:
    stamp = read_stamp(os.path.join(workspace, path))
    if isinstance(stamp, Stamp) and stamp_path(stamp.path, stamp.index_digest) != path:
        return BadStamp("stamp_unreadable")
    return stamp
