"""Records why a re-index failed, so that it can be shown until one succeeds."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from scip_fresh.model.errors import BuildError, CancelledError, NotApprovedError, UserError
from scip_fresh.model.plain import to_json
from scip_fresh.model.report import LastFailure
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import store
from scip_fresh.reindex.handoff import HandedOffError
from scip_fresh.reindex.runner import IndexerFailedError
from scip_fresh.workspace.runs import FAILURES, failure_path


@contextmanager
def recording_failure(workspace: str, scratch: str, index_path: str) -> Iterator[None]:
    """Records the block's failure or, if it succeeds, drops the earlier one."""
    try:
        with store.writing(index_path):
            yield
    except (CancelledError, HandedOffError, NotApprovedError):
        raise  # Nothing went wrong with the index.
    except UserError as error:
        log = error.log if isinstance(error, IndexerFailedError) else None
        failure = LastFailure(summary=sanitise(str(error).partition("\n")[0], 1000), log=log)
        with suppress(OSError, BuildError):  # A full disk must not hide the failure itself.
            store.state_folder(workspace, FAILURES)
            path = os.path.join(workspace, failure_path(index_path))
            store.write(scratch, path, to_json(failure).encode())
        raise
    clear_failure(workspace, index_path)


def clear_failure(workspace: str, index_path: str) -> None:
    """Drops the record of an index's last failure."""
    store.forget(workspace, FAILURES, index_path)
