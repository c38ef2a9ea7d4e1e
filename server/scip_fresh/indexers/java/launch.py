"""Fits scip-java to the project's build tool."""

import os

from scip_fresh.indexers.java import BAZEL_MARKERS
from scip_fresh.indexers.job import Job, Launch


def plan(job: Job, stock: Launch) -> Launch:
    """Returns the run. Under Bazel, the indexer must be told where it lies itself."""
    if any(os.path.isfile(job.path(name)) for name in BAZEL_MARKERS):
        return stock.with_arguments(f"--bazel-scip-java-binary={job.program.path}")
    return stock
