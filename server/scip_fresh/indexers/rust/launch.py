"""Has Cargo settle its lock file before rust-analyzer runs, and say afterwards what was read."""

from functools import partial

from scip_fresh.host.programs import which
from scip_fresh.indexers.job import Job, Launch
from scip_fresh.indexers.rust.build_report import build_report


def plan(job: Job, stock: Launch) -> Launch:
    """Returns the run. Were it to rewrite `Cargo.lock` itself, it would have to be repeated."""
    cargo = which("cargo")
    if cargo is None:
        return stock
    preparation = cargo, "tree", "--depth=0"
    return stock._replace(preparation=preparation, build_report=partial(build_report, job, cargo))
