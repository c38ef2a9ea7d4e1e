"""Sets up the log of a process that watches."""

import logging
import os
import sys


def start_logging() -> None:
    """Logs faults on stderr. With SCIP_FRESH_DEBUG set, it also logs why each rescan happens."""
    logging.basicConfig(level=logging.WARNING, stream=sys.stderr)
    if os.environ.get("SCIP_FRESH_DEBUG"):
        logging.getLogger("scip_fresh").setLevel(logging.DEBUG)
