"""Identifies scip_dart. The program is the SDK's, and the indexer is a package in its cache."""

import os

from scip_fresh.indexers.job import Job, Launch


def plan(job: Job, stock: Launch) -> Launch:
    """Returns the run, with the package's lock file as a part of its identity."""
    default = r"%LOCALAPPDATA%\Pub\Cache" if os.name == "nt" else os.path.expanduser("~/.pub-cache")
    cache = os.environ.get("PUB_CACHE") or os.path.expandvars(default)
    lock = os.path.abspath(os.path.join(cache, "global_packages", "scip_dart", "pubspec.lock"))
    if os.path.isfile(lock):
        return stock._replace(identity=(*stock.identity, lock))
    notice = f"Found no scip_dart in the pub cache. Run: {job.recipe.install}"
    return stock._replace(notices=(notice,))
