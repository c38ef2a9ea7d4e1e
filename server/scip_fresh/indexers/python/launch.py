"""Plans a run of scip-python through our adapter, with the stock program to fall back on.

adapter/settings.d.ts describes what the adapter is handed.
"""

import json
import os
from pathlib import Path, PurePath

from scip_fresh.files.manifests import Table
from scip_fresh.indexers.job import Job, Launch
from scip_fresh.indexers.node.exclusions import as_expressions
from scip_fresh.indexers.node.launch import through_adapter
from scip_fresh.indexers.python.dependencies import missing_from
from scip_fresh.indexers.python.environment import (
    Environment,
    environment_at,
    environment_in,
    environment_on_path,
    search_paths,
)
from scip_fresh.indexers.python.installed import Distribution, distributions_in, normalised, owners
from scip_fresh.indexers.python.members import Member, find_members, folders_above, installed_from

_ADAPTER = Path(__file__).parent / "adapter" / "main.js"
_TESTED_VERSION = "0.6.6"
# Most of what the evaluator makes is garbage by the next document, so it need never be promoted.
_NODE_OPTIONS = ("--max-semi-space-size=64",)


def plan(job: Job, stock: Launch) -> Launch:
    """Returns a run in the project's virtual environment, whether or not that is activated."""
    members = find_members(job)
    environment_of = _environments(job, members)
    environments = list(dict.fromkeys(environment_of.values()))
    paths = {each: search_paths(job, each) for each in environments}
    installed = {each: distributions_in(each.sites) for each in environments}
    own = {normalised(member.name or os.path.basename(member.folder)) for member in members}
    gaps = []
    for member in members:
        environment = environment_of[member.folder]
        if member is members[0] or (member.name and not member.is_separate):
            present = own | {normalised(each.name) for each in installed[environment]}
            gaps += missing_from(job, member.folder, present, list(environment.sites))
    for environment in environments:
        for member in _editable_elsewhere(job, environment, paths[environment]):
            if member.folder not in environment_of:
                environment_of[member.folder] = environment
                members.append(member)
    pyright = members[0].pyright
    settings = {
        "members": [_member(m, environments.index(environment_of[m.folder])) for m in members],
        "environments": [_environment(e, paths[e], installed[e]) for e in environments],
        "excluded": as_expressions((*job.recipe.exclude, *job.exclude)),
        # TOML has dates, and JSON has none.
        "pyright": json.loads(json.dumps(pyright._asdict(), default=str)),
    }
    stock = _complete(job, stock, members[0], environments[0], installed[environments[0]])
    stock = stock._replace(gaps=tuple(gaps))
    return through_adapter(job, stock, _ADAPTER, _TESTED_VERSION, settings, _NODE_OPTIONS)


def _environments(job: Job, members: list[Member]) -> dict[str, Environment]:
    """Returns each member's environment by its folder. One without its own takes that above it."""

    def own(member: Member, folders: list[str]) -> Environment | None:
        named = member.pyright.environment()
        found = (environment_in(job, folder) for folder in folders)
        return (environment_at(job, named) if named else None) or next(filter(None, found), None)

    top, *others = members
    main = own(top, folders_above(job, top.folder)) or environment_on_path(job)
    chosen = {top.folder: main}
    for member in others:
        above = (chosen[each] for each in folders_above(job, member.folder) if each in chosen)
        nested = None if member.is_separate else own(member, [member.folder])
        chosen[member.folder] = nested or next(above, main)
    return chosen


def _editable_elsewhere(job: Job, environment: Environment, paths: list[str]) -> list[Member]:
    outside = (path for path in paths if not PurePath(path).is_relative_to(job.path()))
    found = (installed_from(job, path) for path in outside if path not in environment.sites)
    return [member._replace(is_declared=False) for member in found if member]


def _member(member: Member, environment: int) -> Table:
    has_package = member.name or member.is_separate
    return {
        "folder": member.folder,
        "package": {"name": member.name, "version": member.version} if has_package else None,
        "roots": member.roots,
        "isInstallable": member.is_installable,
        "isDeclared": member.is_declared,
        "environment": environment,
    }


def _environment(each: Environment, paths: list[str], installed: list[Distribution]) -> Table:
    return {
        "pythonVersion": each.python_version,
        "searchPaths": paths,
        "owners": {
            module: {"name": owner.name, "version": owner.version, "record": owner.record}
            for module, owner in owners(installed).items()
        },
    }


def _complete(
    job: Job, stock: Launch, top: Member, environment: Environment, installed: list[Distribution]
) -> Launch:
    """Left to itself scip-python asks pip and git, and an environment made by uv has no pip."""
    listing = os.path.join(job.scratch, "environment.json")
    packages = [
        {"name": name, "version": version, "files": [file.replace("/", os.sep) for file in files]}
        for name, version, _, files in installed
    ]
    env = stock.env | {"PYTHONDONTWRITEBYTECODE": "1"}
    # The stock program asks the Python on PATH. The runner drops one that came with the code.
    if environment.folder:
        programs = os.path.join(environment.folder, "Scripts" if os.name == "nt" else "bin")
        env["PATH"] = os.pathsep.join([programs, *os.get_exec_path()])
    else:
        env |= job.choices.interpreters.path_variable()
    name = (f"--project-name={top.name}",) if top.name else ()
    arguments = (*name, "--project-version", top.version, "--environment", listing)
    files = {listing: json.dumps(packages)}
    return stock.with_arguments(*arguments)._replace(env=env, scratch_files=files)
