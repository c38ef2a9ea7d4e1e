"""Says when the system's events cannot be relied on, so that changes must be found by polling."""

import os

from watchfiles.main import _default_force_polling

POLL_VARIABLE = "SCIP_FRESH_POLL"
_WATCHFILES_VARIABLE = "WATCHFILES_FORCE_POLLING"


def reason_to_poll() -> str | None:
    """Returns why no watcher is to be started, as the end of a sentence."""
    if os.environ.get(POLL_VARIABLE):
        return f"{POLL_VARIABLE} is set"
    # `watchfiles.watch` asks this, but the class beneath it, which `Watcher` uses, does not.
    if not _default_force_polling(None):
        return None
    if os.environ.get(_WATCHFILES_VARIABLE):
        return f"{_WATCHFILES_VARIABLE} is set"
    return "WSL sends no events for files that Windows changes"
