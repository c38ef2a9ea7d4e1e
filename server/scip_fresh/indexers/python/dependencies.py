"""Reads what a project depends on: other folders, and packages that should be installed."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import PurePath
from urllib.parse import unquote

from scip_fresh.files.manifests import parse_toml, strings, strings_below, table, text_of
from scip_fresh.files.paths import parent
from scip_fresh.files.reading import content_of
from scip_fresh.indexers.job import Job
from scip_fresh.indexers.names import is_foreign
from scip_fresh.indexers.python.installed import normalised
from scip_fresh.model.coverage import Gap

_REQUIREMENTS = (
    "project.dependencies",
    "project.optional-dependencies",
    "dependency-groups",
    "tool.pdm.dev-dependencies",
    "tool.uv.dev-dependencies",
)
_TABLES = ("tool.poetry.dependencies", "tool.poetry.dev-dependencies", "tool.poetry.group")
_LOCAL = re.compile(
    r"(?:(?:-e|--editable)[\s=]*)?(?:[\w.-]+(?:\[[^\]]*\])?\s*@\s*)?"
    r"""["']?(file:|\.|/|\{root:uri\})([^;#\["']*)"""
)
_PROJECT_ROOT = re.compile(r"^/*(?:\$\{PROJECT_ROOT\}|\$\{PWD\})/?")
_INCLUDE = re.compile(r"(?:-r|--requirement)[\s=]*(\S+)")
# A requirement with a marker may be meant for another platform, so it does not match.
_PLAIN = re.compile(r"([A-Za-z0-9][\w.-]*)\s*(?:[\[(<>=!~@][^;]*)?")
_INSTALLERS = {
    "uv.lock": "uv sync",
    "poetry.lock": "poetry install",
    "pdm.lock": "pdm install",
    "Pipfile": "pipenv install",
}
_NAMES_SHOWN = 3


def folders_depended_on(job: Job, folder: str) -> list[str]:
    """Returns the absolute paths of the projects that a project's manifests point to."""
    manifest = os.path.join(folder, "pyproject.toml")
    targets = strings_below(job.seen.values(manifest, "tool.uv.sources"), "path")
    # A project at the top holds all the others already, and its versions should be no input.
    if job.root or not PurePath(folder).is_relative_to(job.workspace):
        requirements = strings_below(job.seen.values(manifest, *_REQUIREMENTS))
        tables = job.seen.values(manifest, *_TABLES)
        tables.append(parse_toml(text_of(job.seen.read(os.path.join(folder, "Pipfile")))))
        for name in job.seen.names(folder, ".txt"):
            if "requirements" in name:
                requirements += _lines(job, os.path.join(folder, name), set())
        targets += [*strings_below(tables, "path"), *filter(None, map(_folder_in, requirements))]
        names = [re.split(r"[^\w.-]", each)[0] for each in (*requirements, *table(tables[0]))]
        targets += _projects_named(job, set(map(normalised, names)))
    folders = {os.path.normpath(os.path.join(folder, target)) for target in targets}
    return sorted(filter(job.seen.is_folder, folders))


def missing_from(job: Job, folder: str, present: Collection[str], sites: list[str]) -> list[Gap]:
    """Returns a gap if the project in a folder declares packages whose names are not `present`.

    What it reads cannot change the index, so a new version number in a manifest is no input.
    """
    manifest, declared = _declared(folder)
    missing = sorted({name for name in declared if normalised(name) not in present})
    if not missing:
        return []
    # Installing one must bring the gap up to date, even if no file imports it.
    for site in sites:
        for module in (normalised(name).replace("-", "_") for name in missing):
            job.seen.is_folder(os.path.join(site, module))
            job.seen.is_file(os.path.join(site, f"{module}.py"))
    others = len(missing) - _NAMES_SHOWN
    names = ", ".join(missing[:_NAMES_SHOWN]) + (f" and {others} more" if others > 0 else "")
    place = PurePath(os.path.relpath(folder, job.workspace)).as_posix()
    command = f"`{_install_command(job, folder, manifest)}`" + (f" in {place}" * (place != "."))
    path = PurePath(os.path.relpath(os.path.join(folder, manifest), job.path())).as_posix()
    summary = f"dependencies are not installed ({names}): run {command}"
    return [Gap(cause="dependencies_missing", count=1, paths=(path,), summary=summary)]


def _declared(folder: str) -> tuple[str, list[str]]:
    """Returns the manifest that lists what a project always needs, and the names in it."""

    def text(name: str) -> str:
        return text_of(content_of(os.path.join(folder, name)))

    def needed(packages: dict[str, object]) -> Iterator[str]:
        for name, value in packages.items():
            conditions = table(value).keys() & {"optional", "markers", "python", "platform"}
            if name != "python" and not conditions and not isinstance(value, list):
                yield name

    project = parse_toml(text("pyproject.toml"))
    lists = {
        "pyproject.toml": [
            *strings(table(project, "project").get("dependencies")),
            *needed(table(project, "tool", "poetry", "dependencies")),
        ],
        "Pipfile": list(needed(table(parse_toml(text("Pipfile")), "packages"))),
        "requirements.txt": _without_comments(text("requirements.txt")),
    }
    for manifest, lines in lists.items():
        if names := [found[1] for line in lines if (found := _PLAIN.fullmatch(line))]:
            return manifest, names
    return "", []


def _install_command(job: Job, folder: str, manifest: str) -> str:
    if manifest == "requirements.txt":
        return "pip install -r requirements.txt"
    for holder in dict.fromkeys([folder, job.path()]):
        for name, command in _INSTALLERS.items():
            if os.path.isfile(os.path.join(holder, name)):
                return command
    return "pip install -e ."


def _projects_named(job: Job, names: set[str]) -> Iterator[str]:
    """Only a folder whose name is part of a wanted one is asked, so that few become inputs."""
    for path in job.files if names else ():
        if path.endswith("/pyproject.toml") and not is_foreign(folder := parent(path)):
            own = normalised(folder.rpartition("/")[2])
            if any(own in name for name in names):
                manifest = os.path.normpath(os.path.join(job.workspace, path))
                given = strings(job.seen.values(manifest, "project.name", "tool.poetry.name"))
                if names.intersection(map(normalised, given)):
                    yield os.path.dirname(manifest)


def _lines(job: Job, path: str, visited: set[str]) -> Iterator[str]:
    """Yields the requirements in a file, and in those that it includes."""
    if path not in visited:
        visited.add(path)
        for line in _without_comments(text_of(job.seen.read(path))):
            if include := _INCLUDE.match(line):
                other = os.path.join(os.path.dirname(path), include[1].strip("\"'"))
                yield from _lines(job, os.path.normpath(other), visited)
            else:
                yield line


def _without_comments(text: str) -> list[str]:
    lines = re.sub(r"\\\r?\n", "", text).splitlines()
    return [re.sub(r"(?:^|\s)(?:#|--hash).*", "", line).strip() for line in lines]


def _folder_in(requirement: str) -> str | None:
    local = _LOCAL.match(requirement)
    if not local:
        return None
    start, rest = local[1], local[2].strip()
    if start != "file:":
        return start.replace("{root:uri}", ".") + rest
    return re.sub(r"^/(?=[A-Za-z]:)", "", unquote(_PROJECT_ROOT.sub("", rest.removeprefix("//"))))
