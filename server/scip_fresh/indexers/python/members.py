"""Finds the projects that one index spans: its own, those inside it, and those it depends on."""

import os
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from scip_fresh.files.manifests import items, strings, table
from scip_fresh.files.paths import parent, with_ancestors
from scip_fresh.indexers.job import Job
from scip_fresh.indexers.python.dependencies import folders_depended_on
from scip_fresh.indexers.python.pyright import Settings, settings_of

_BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_MANIFESTS = (*_BUILD_FILES, "requirements.txt", "Pipfile")
_IDENTITY = ("project.name", "tool.poetry.name", "project.version", "tool.poetry.version")
# The places where build tools and pytest are told which folders hold the packages.
_ROOTS = (
    "tool.setuptools.package-dir.",
    "tool.setuptools.packages.find.where",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
    "tool.pytest.ini_options.pythonpath",
    "tool.pytest.pythonpath",
)
_POETRY_PACKAGES = "tool.poetry.packages"
_HATCH_PACKAGES = "tool.hatch.build.targets.wheel.packages"


class Member(NamedTuple):
    """A folder with a manifest of its own. All paths are absolute."""

    folder: str
    name: str
    """Is empty if no pyproject.toml gives one."""
    version: str
    roots: list[str]
    """The folders that its settings say its modules are imported from."""
    pyright: Settings
    is_separate: bool
    """Whether it is a project in its own right, and not a folder in the one being indexed."""
    is_installable: bool
    is_declared: bool = True
    """Is false for a project that only the environment leads to."""


def find_members(job: Job) -> list[Member]:
    """Returns the job's project, then the projects inside it, then those that it depends on."""
    folders = with_ancestors(map(parent, job.sources)) - {""}
    inside = [path for path in map(job.path, sorted(folders)) if _has_manifest(job, path)]
    members = [member_at(job, job.path()), *(_nested(job, folder) for folder in inside)]
    known = {member.folder for member in members}
    # The list grows as it is walked, which takes in the dependencies of dependencies.
    for member in members:
        for folder in folders_depended_on(job, member.folder):
            if folder not in known and not PurePath(folder).is_relative_to(job.path()):
                known.add(folder)
                members.append(member_at(job, folder))
    return members


def member_at(job: Job, folder: str) -> Member:
    """Returns a separate project, with the name that its symbols have in its own index."""
    folders = folders_above(job, folder)
    manifests = (os.path.join(each, "pyproject.toml") for each in folders)
    manifest = next(filter(job.seen.is_file, manifests), "")
    return _member(job, folder, manifest, settings_of(job.seen, folders), is_separate=True)


def installed_from(job: Job, search_path: str) -> Member | None:
    """Returns the project whose source an editable install has put on the search path."""
    candidates = (search_path, os.path.dirname(search_path))
    folder = next((each for each in candidates if _has_manifest(job, each)), None)
    return member_at(job, folder) if folder else None


def folders_above(job: Job, folder: str) -> list[str]:
    """Returns a folder and those above it, as far as the workspace's top."""
    above = (each for each in PurePath(folder).parents if each.is_relative_to(job.workspace))
    return [folder, *map(str, above)]


def _nested(job: Job, folder: str) -> Member:
    manifest = os.path.join(folder, "pyproject.toml")
    return _member(job, folder, manifest, settings_of(job.seen, [folder]), is_separate=False)


def _member(job: Job, folder: str, manifest: str, pyright: Settings, is_separate: bool) -> Member:
    identity = job.seen.values(manifest, *_IDENTITY) if manifest else []
    keys = (*_ROOTS, _POETRY_PACKAGES, _HATCH_PACKAGES)
    *plain, poetry, hatch = job.seen.values(os.path.join(folder, "pyproject.toml"), *keys)
    given = [root for value in plain for root in strings(value)]
    given += [root for package in items(poetry) for root in strings(table(package).get("from"))]
    given += [parent(package.rstrip("/")) for package in strings(hatch)]
    roots = [os.path.normpath(os.path.join(folder, root)) for root in given]
    # With no version, scip-python would put HEAD's hash in each symbol.
    name, version = _first_text(identity[:2]), _first_text(identity[2:]) or "0.0.0"
    roots += pyright.paths("extraPaths")
    is_installable = is_separate or _has_manifest(job, folder, _BUILD_FILES)
    return Member(folder, name, version, roots, pyright, is_separate, is_installable)


def _has_manifest(job: Job, folder: str, names: tuple[str, ...] = _MANIFESTS) -> bool:
    return any(job.seen.is_file(os.path.join(folder, name)) for name in names)


def _first_text(values: Iterable[object]) -> str:
    return next((text for text in strings(list(values)) if text and text.isprintable()), "")
