"""Has `go list` say what a run of scip-go read."""

from functools import partial

from scip_fresh.indexers.go.survey import survey
from scip_fresh.indexers.job import Job, Launch


def plan(job: Job, stock: Launch) -> Launch:
    """Returns the run, and the questions that follow it."""
    return stock._replace(survey=partial(survey, job))
