"""Gives scip-python a version, an environment and a search path."""

import json
import os
import shutil
import sys

from scip_fresh.files.manifests import parse_toml, strings, table, text_of
from scip_fresh.files.paths import upwards
from scip_fresh.files.reading import content_of, names_in
from scip_fresh.indexers.job import Job, Launch
from scip_fresh.indexers.python.environments import (
    environment_candidates,
    installed_packages,
    is_environment,
)


def plan(job: Job, stock: Launch) -> Launch:
    """Returns a run in the project's virtual environment, whether or not that is activated."""
    version = ("--project-version", _version(job))
    env = stock.env | _source_path(job)
    candidates = environment_candidates(job.workspace, "", job.root)
    folders = [os.path.join(job.workspace, candidate) for candidate in candidates]
    environment = next(filter(is_environment, folders), None)
    listing = os.path.join(job.scratch, "environment.json")
    arguments = (*version, "--environment", listing)
    if environment:
        programs = os.path.join(environment, "Scripts" if os.name == "nt" else "bin")
        env["PATH"] = os.pathsep.join([programs, *os.get_exec_path()])
        # Left to itself scip-python asks pip, and an environment made by uv has no pip.
        files = {listing: json.dumps(installed_packages(environment))}
        return stock.with_arguments(*arguments)._replace(env=env, scratch_files=files)
    if shutil.which("pip3") or shutil.which("pip"):
        # The indexer asks pip, so the active environment's packages shape the index.
        active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
        identity = (*stock.identity, *([f"{os.path.abspath(active)}/"] if active else []))
        return stock.with_arguments(*version)._replace(env=env, identity=identity)
    notice = "Found no virtual environment and no pip, so other packages' symbols go unnamed."
    return stock.with_arguments(*arguments)._replace(
        env=env, scratch_files={listing: "[]"}, notices=(*stock.notices, notice)
    )


def _version(job: Job) -> str:
    """With no version scip-python puts HEAD's hash in each symbol, and fails if there is none."""
    for folder in upwards(job.root):
        path = os.path.join(job.workspace, folder, "pyproject.toml")
        if project := parse_toml(text_of(content_of(path))):
            sections = (table(project, "project"), table(project, "tool", "poetry"))
            for version in strings([section.get("version") for section in sections]):
                if version and version.isprintable():
                    return version
            break
    return "0.0.0"


def _source_path(job: Job) -> dict[str, str]:
    """Without `src` on the path, tests cannot import a project that is not installed."""
    modules = {name.removesuffix(".py") for name in names_in(job.path("src"))}
    # The indexer starts Python and pip, whose own modules must not be shadowed.
    if not modules or modules & {"__init__", "pip", *sys.stdlib_module_names}:
        return {}
    paths = [job.path("src"), os.environ.get("PYTHONPATH")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
