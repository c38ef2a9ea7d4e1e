"""Fits scip-java to the project's build tool."""

import os
from functools import partial

from scip_fresh.indexers.java import BAZEL_MARKERS, maven
from scip_fresh.indexers.java.build_report import build_report
from scip_fresh.indexers.job import Job, Launch

# scip-java refuses to choose where it finds more than one. This is its own order of preference.
_BUILD_TOOLS = {
    "scip": ("scip-java.json",),
    "maven": ("pom.xml",),
    "gradle": ("settings.gradle", "gradlew", "build.gradle", "build.gradle.kts"),
    "bazel": BAZEL_MARKERS,
}


def plan(job: Job, stock: Launch) -> Launch:
    """Returns the run, through one build tool."""
    match _build_tool(job):
        case "maven":
            # In `target/`, the results would be lost to a parent that is cleaned last.
            results = f"--targetroot={os.path.join(job.scratch, 'compiled')}"
            stock = stock._replace(build_report=partial(build_report, job))
            return stock.with_arguments("--build-tool=maven", results, "--", *maven.BUILD_ARGUMENTS)
        case "gradle":
            return stock.with_arguments("--build-tool=gradle")
        case "bazel":
            itself = f"--bazel-scip-java-binary={job.program.path}"
            return stock.with_arguments("--build-tool=bazel", itself)
        case "scip":
            return stock.with_arguments("--build-tool=auto")
    return stock


def _build_tool(job: Job) -> str | None:
    for tool, names in _BUILD_TOOLS.items():
        if any(os.path.isfile(job.path(name)) for name in names):
            return tool
    return None
