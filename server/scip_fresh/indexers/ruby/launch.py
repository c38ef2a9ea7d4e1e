"""Tells scip-ruby what to index."""

import os

from scip_fresh.indexers.job import Job, Launch


def plan(job: Job, stock: Launch) -> Launch:
    """Returns a run over what `sorbet/config` names, else over the whole folder."""
    return stock if os.path.isfile(job.path("sorbet/config")) else stock.with_arguments(".")
