"""Gives scip-python a version, an environment and a search path."""

import json
import os
import shutil
import sys

from scip_fresh.indexing.recipes.environments import (
    environment_candidates,
    installed_packages,
    is_environment,
)
from scip_fresh.indexing.recipes.manifests import list_folder, parse_toml, read_text, strings, table
from scip_fresh.indexing.recipes.paths import upwards
from scip_fresh.indexing.recipes.site import Site, Variant


def python(site: Site) -> Variant:
    """Returns a run in the project's virtual environment, whether or not that is activated."""
    version = ("--project-version", _version(site))
    env = _source_path(site)
    candidates = environment_candidates(site.workspace, "", site.root)
    folders = [os.path.join(site.workspace, candidate) for candidate in candidates]
    environment = next(filter(is_environment, folders), None)
    listing = os.path.join(site.scratch, "environment.json")
    arguments = (*version, "--environment", listing)
    if environment:
        programs = os.path.join(environment, "Scripts" if os.name == "nt" else "bin")
        env["PATH"] = os.pathsep.join([programs, *os.get_exec_path()])
        # Left to itself scip-python asks pip, and an environment made by uv has no pip.
        return Variant(arguments, env, {listing: json.dumps(installed_packages(environment))})
    if shutil.which("pip3") or shutil.which("pip"):
        # The indexer asks pip, so the active environment's packages shape the index.
        active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
        return Variant(version, env, identity=(f"{os.path.abspath(active)}/",) if active else ())
    notice = "Found no virtual environment and no pip, so other packages' symbols go unnamed."
    return Variant(arguments, env, {listing: "[]"}, (notice,))


def _version(site: Site) -> str:
    """With no version scip-python puts HEAD's hash in each symbol, and fails if there is none."""
    for folder in upwards(site.root):
        path = os.path.join(site.workspace, folder, "pyproject.toml")
        if project := parse_toml(read_text(path)):
            sections = (table(project, "project"), table(project, "tool", "poetry"))
            for version in strings([section.get("version") for section in sections]):
                if version and version.isprintable():
                    return version
            break
    return "0.0.0"


def _source_path(site: Site) -> dict[str, str]:
    """Without `src` on the path, tests cannot import a project that is not installed."""
    modules = {name.removesuffix(".py") for name in list_folder(site.path("src"))}
    # The indexer starts Python and pip, whose own modules must not be shadowed.
    if not modules or modules & {"__init__", "pip", *sys.stdlib_module_names}:
        return {}
    paths = [site.path("src"), os.environ.get("PYTHONPATH")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
