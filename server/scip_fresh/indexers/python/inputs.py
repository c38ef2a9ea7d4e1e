"""Follows Python's path dependencies, requirement files, search paths and editable installs."""

import os
import re
from posixpath import basename
from urllib.parse import unquote

from scip_fresh.files.manifests import (
    Table,
    parse_json,
    parse_toml,
    strings,
    strings_below,
    table,
    text_of,
)
from scip_fresh.files.paths import is_at_or_below, join, parent
from scip_fresh.files.reading import content_of
from scip_fresh.indexers.dependencies import InputFinder
from scip_fresh.indexers.python.environments import environment_candidates, site_files
from scip_fresh.indexers.python.imports import await_generated, imports

_INCLUDE = re.compile(r"(?:-[rc]|--requirement|--constraint)[\s=]*(.+)")
_LOCAL = re.compile(
    r"(?:(?:-e|--editable)[\s=]*)?(?:[\w.-]+(?:\[[^\]]*\])?\s*@\s*)?"
    r"""["']?(file:|\.|/|\{root:uri\})([^;#\["']*)"""
)
_PROJECT_ROOT = re.compile(r"^/*(?:\$\{PROJECT_ROOT\}|\$\{PWD\})/?")


def read_folder(finder: InputFinder, folder: str) -> None:
    """Reads the manifests in and below `folder`, and the settings that it inherits."""
    for holder in sorted({folder, *map(parent, finder.markers(folder))}):
        finder.visit(_read_project, holder)
    if folder == finder.root:
        finder.environments.update(environment_candidates(finder.workspace, finder.top, folder))
        for above in finder.upwards(folder):
            _read_search_paths(finder, above)
        # Even an empty environment hides the system's packages, and it fixes Python's version.
        finder.files.update(join(each, "pyvenv.cfg") for each in finder.environments)
    finder.visit(_read_editable_installs, folder)
    finder.visit(await_generated, folder)


def _read_project(finder: InputFinder, folder: str) -> None:
    project = _pyproject(finder, folder)
    tool = table(project, "tool")
    declared = [
        table(project, "project").get("dependencies"),
        table(project, "project", "optional-dependencies"),
        table(project, "dependency-groups"),
        table(tool, "pdm", "dev-dependencies"),
        table(tool, "uv").get("dev-dependencies"),
    ]
    requirements = strings_below(declared)
    for requirement in requirements:
        _use_requirement(finder, folder, requirement)
    poetry = [value for key, value in table(tool, "poetry").items() if key != "include"]
    pipfile = parse_toml(finder.peek(join(folder, "Pipfile")))
    for target in strings_below([poetry, pipfile], "path"):
        finder.depend(folder, target)
    for member in strings(table(tool, "uv", "workspace").get("members")):
        finder.depend(folder, member)
    _use_uv_sources(finder, folder, {_package_name(line) for line in requirements})
    for name in finder.names_in(folder):
        if "requirements" in name and name.endswith((".txt", ".in")):
            finder.visit(_read_requirements, join(folder, name))
    for name in finder.names_in(join(folder, "requirements")):
        if name.endswith((".txt", ".in")):
            finder.visit(_read_requirements, join(folder, f"requirements/{name}"))


def _use_uv_sources(finder: InputFinder, folder: str, required: set[str]) -> None:
    """A member of a uv workspace inherits the sources of the workspace's top."""
    for holder in finder.upwards(folder):
        for name, source in table(_pyproject(finder, holder), "tool", "uv", "sources").items():
            if holder != folder and _package_name(name) not in required:
                continue
            for target in strings_below(source, "path"):
                finder.depend(holder, target)
            if table(source).get("workspace"):
                finder.visit(_use_member, _package_name(name))


def _use_member(finder: InputFinder, name: str) -> None:
    for folder in set(map(parent, finder.markers(""))):
        project = table(parse_toml(finder.peek(join(folder, "pyproject.toml"))), "project")
        if name in map(_package_name, strings(project.get("name"))):
            finder.depend(folder)


def _read_requirements(finder: InputFinder, path: str) -> None:
    folder = parent(path)
    # pip takes an include from the file's folder, but a project from the folder it runs in.
    start = parent(folder) if basename(folder) == "requirements" else folder
    for line in finder.read(path).replace("\\\n", "").splitlines():
        line = re.sub(r"(?:^|\s)#.*", "", line).strip()
        if (include := _INCLUDE.match(line)) and "://" not in line:
            finder.follow(_read_requirements, finder.resolve(folder, include[1].strip("\"'")))
        else:
            _use_requirement(finder, start, line)


def _use_requirement(finder: InputFinder, folder: str, requirement: str) -> None:
    if local := _LOCAL.match(requirement):
        start, rest = local[1], local[2].strip()
        if start == "file:":
            target = unquote(_PROJECT_ROOT.sub("", rest.removeprefix("//")))
            target = re.sub(r"^/(?=[A-Za-z]:)", "", target)
        else:
            target = start.replace("{root:uri}", ".") + rest
        finder.depend(folder, target)


def _read_search_paths(finder: InputFinder, folder: str) -> None:
    tool = table(_pyproject(finder, folder), "tool")
    configs = [tool.get("scip"), tool.get("pyright")]
    for name in ("scip-pyrightconfig.json", "pyrightconfig.json"):
        configs.append(parse_json(finder.read(join(folder, name))))
    for config in map(table, configs):
        for home, name in zip(
            strings(config.get("venvPath")), strings(config.get("venv")), strict=False
        ):
            finder.environments.add(finder.resolve(folder, f"{home}/{name}"))
    keys = ["extraPaths", "stubPath", "typeshedPath"]
    if folder == finder.root:
        keys += ["include", "root"]
    for key in keys:
        for target in strings_below(configs, key):
            finder.depend(folder, target)


def _read_editable_installs(finder: InputFinder, folder: str) -> None:
    """Projects often share an environment, so only the installs that are imported count."""
    search_paths = [
        finder.resolve("", os.path.join(os.path.dirname(path), line), real=True)
        for environment in finder.environments
        for path in site_files(finder.absolute(environment), "*.pth")
        for line in text_of(content_of(path)).splitlines()
        if line.strip() and not line.startswith(("#", "import ", "import\t"))
    ]
    # With no pyproject.toml of its own, a project's imports start from the nearest one above.
    search_paths += [above for above in finder.upwards(finder.root) if _pyproject(finder, above)][
        :1
    ]
    outside = [
        path
        for path in search_paths
        if not is_at_or_below(path, finder.root) and "site-packages" not in path
    ]
    if not outside:
        return
    names = (name for source in finder.sources(folder) for name in imports(finder, source))
    imported = {name.partition(".")[0] for name in names}
    for path in outside:
        for name in finder.names_in(path):
            if re.sub(r"\.pyi?$", "", name) in imported:
                finder.depend(path, name)


def _pyproject(finder: InputFinder, folder: str) -> Table:
    return parse_toml(finder.read(join(folder, "pyproject.toml")))


def _package_name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()
