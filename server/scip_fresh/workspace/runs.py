"""Reads what re-indexes leave in `.scip-fresh/`: which are under way, and which have failed."""

import json
import os
import re

from scip_fresh.files.reading import content_of, names_in
from scip_fresh.host.locks import is_locked
from scip_fresh.inputs.stamps import stamp_key
from scip_fresh.model.names import STATE
from scip_fresh.model.plain import from_json
from scip_fresh.model.report import LastFailure
from scip_fresh.model.text import sanitise

FAILURES = f"{STATE}/failures"
LOCKS = f"{STATE}/locks"
LOGS = f"{STATE}/logs"
WORK = f"{STATE}/work"
"""Holds a scratch folder for each run, so a run's start and end raise an event here."""

_MAX_FAILURE_BYTES = 1 << 16


class Runs:
    """The runs of a workspace at one moment."""

    def __init__(self, workspace: str) -> None:
        self._workspace = workspace
        self._failed, self._started = (
            {name.partition(".")[0] for name in names_in(os.path.join(workspace, folder))}
            for folder in (FAILURES, WORK)
        )

    def __bool__(self) -> bool:
        """Returns whether there is anything to tell."""
        return bool(self._failed or self._started)

    def is_running(self, index_path: str) -> bool:
        """Returns whether any process is at work on an index."""
        key = stamp_key(index_path)
        return key in self._started and is_locked(os.path.join(self._workspace, LOCKS, key))

    def last_failure(self, index_path: str) -> LastFailure | None:
        """Returns why the last run for an index failed, if it did."""
        if stamp_key(index_path) not in self._failed:
            return None
        path = os.path.join(self._workspace, failure_path(index_path))
        try:
            found = from_json(LastFailure, json.loads(content_of(path, _MAX_FAILURE_BYTES) or b""))
        except (ValueError, RecursionError):
            return None
        # A repository could commit this file, so it chooses neither the markup nor what is opened.
        log = log_path(index_path) if found.log else None
        return LastFailure(summary=sanitise(found.summary, 1000), log=log)


def failure_path(index_path: str) -> str:
    """Returns where the last failure of an index is recorded."""
    return f"{FAILURES}/{stamp_key(index_path)}.json"


def log_path(index_path: str) -> str:
    """Returns where the output of an index's last run is kept."""
    return f"{LOGS}/{readable_name(index_path)}.log"


def readable_name(index_path: str) -> str:
    """Returns the start of the name of a file about an index that a person will open."""
    plain = re.sub(r"[^A-Za-z0-9_.]+", "-", index_path)[-60:].strip(".-")
    return f"{plain}-{stamp_key(index_path)[:8]}"
