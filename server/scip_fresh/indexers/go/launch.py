"""Has `go list` say what a run of scip-go read."""

from functools import partial

from scip_fresh.indexers.go.build_report import build_report
from scip_fresh.indexers.job import Job, Launch


def plan(job: Job, stock: Launch) -> Launch:
    """Returns the run, and the questions that follow it."""
    return stock._replace(build_report=partial(build_report, job))
