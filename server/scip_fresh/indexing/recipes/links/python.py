"""Follows Python's path dependencies, requirement files, search paths and editable installs."""

import os
import re
from posixpath import basename
from urllib.parse import unquote

from scip_fresh.evidence.paths import join, parent
from scip_fresh.indexing.recipes.environments import environment_candidates, site_files
from scip_fresh.indexing.recipes.links.python_imports import await_generated, imports
from scip_fresh.indexing.recipes.manifests import (
    Table,
    parse_json,
    parse_toml,
    read_text,
    strings,
    strings_below,
    table,
)
from scip_fresh.indexing.recipes.paths import is_within
from scip_fresh.indexing.recipes.survey import Survey

_INCLUDE = re.compile(r"(?:-[rc]|--requirement|--constraint)[\s=]*(.+)")
_LOCAL = re.compile(
    r"(?:(?:-e|--editable)[\s=]*)?(?:[\w.-]+(?:\[[^\]]*\])?\s*@\s*)?"
    r"""["']?(file:|\.|/|\{root:uri\})([^;#\["']*)"""
)
_PROJECT_ROOT = re.compile(r"^/*(?:\$\{PROJECT_ROOT\}|\$\{PWD\})/?")


def read_folder(survey: Survey, folder: str) -> None:
    """Reads the manifests in and below `folder`, and the settings that it inherits."""
    for holder in sorted({folder, *map(parent, survey.markers(folder))}):
        survey.visit(_read_project, holder)
    if folder == survey.root:
        survey.environments.update(environment_candidates(survey.workspace, survey.top, folder))
        for above in survey.upwards(folder):
            _read_search_paths(survey, above)
        # Even an empty environment hides the system's packages, and it fixes Python's version.
        survey.files.update(join(each, "pyvenv.cfg") for each in survey.environments)
    survey.visit(_read_editable_installs, folder)
    survey.visit(await_generated, folder)


def _read_project(survey: Survey, folder: str) -> None:
    project = _pyproject(survey, folder)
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
        _use_requirement(survey, folder, requirement)
    poetry = [value for key, value in table(tool, "poetry").items() if key != "include"]
    pipfile = parse_toml(survey.peek(join(folder, "Pipfile")))
    for target in strings_below([poetry, pipfile], "path"):
        survey.depend(folder, target)
    for member in strings(table(tool, "uv", "workspace").get("members")):
        survey.depend(folder, member)
    _use_uv_sources(survey, folder, {_package_name(line) for line in requirements})
    for name in survey.names_in(folder):
        if "requirements" in name and name.endswith((".txt", ".in")):
            survey.visit(_read_requirements, join(folder, name))
    for name in survey.names_in(join(folder, "requirements")):
        if name.endswith((".txt", ".in")):
            survey.visit(_read_requirements, join(folder, f"requirements/{name}"))


def _use_uv_sources(survey: Survey, folder: str, required: set[str]) -> None:
    """A member of a uv workspace inherits the sources of the workspace's top."""
    for holder in survey.upwards(folder):
        for name, source in table(_pyproject(survey, holder), "tool", "uv", "sources").items():
            if holder != folder and _package_name(name) not in required:
                continue
            for target in strings_below(source, "path"):
                survey.depend(holder, target)
            if table(source).get("workspace"):
                survey.visit(_use_member, _package_name(name))


def _use_member(survey: Survey, name: str) -> None:
    for folder in set(map(parent, survey.markers(""))):
        project = table(parse_toml(survey.peek(join(folder, "pyproject.toml"))), "project")
        if name in map(_package_name, strings(project.get("name"))):
            survey.depend(folder)


def _read_requirements(survey: Survey, path: str) -> None:
    folder = parent(path)
    # pip takes an include from the file's folder, but a project from the folder it runs in.
    start = parent(folder) if basename(folder) == "requirements" else folder
    for line in survey.read(path).replace("\\\n", "").splitlines():
        line = re.sub(r"(?:^|\s)#.*", "", line).strip()
        if (include := _INCLUDE.match(line)) and "://" not in line:
            survey.follow(_read_requirements, survey.resolve(folder, include[1].strip("\"'")))
        else:
            _use_requirement(survey, start, line)


def _use_requirement(survey: Survey, folder: str, requirement: str) -> None:
    if local := _LOCAL.match(requirement):
        start, rest = local[1], local[2].strip()
        if start == "file:":
            target = unquote(_PROJECT_ROOT.sub("", rest.removeprefix("//")))
            target = re.sub(r"^/(?=[A-Za-z]:)", "", target)
        else:
            target = start.replace("{root:uri}", ".") + rest
        survey.depend(folder, target)


def _read_search_paths(survey: Survey, folder: str) -> None:
    tool = table(_pyproject(survey, folder), "tool")
    configs = [tool.get("scip"), tool.get("pyright")]
    for name in ("scip-pyrightconfig.json", "pyrightconfig.json"):
        configs.append(parse_json(survey.read(join(folder, name))))
    for config in map(table, configs):
        for home, name in zip(
            strings(config.get("venvPath")), strings(config.get("venv")), strict=False
        ):
            survey.environments.add(survey.resolve(folder, f"{home}/{name}"))
    keys = ["extraPaths", "stubPath", "typeshedPath"]
    if folder == survey.root:
        keys += ["include", "root"]
    for key in keys:
        for target in strings_below(configs, key):
            survey.depend(folder, target)


def _read_editable_installs(survey: Survey, folder: str) -> None:
    """Projects often share an environment, so only the installs that are imported count."""
    search_paths = [
        survey.resolve("", os.path.join(os.path.dirname(path), line), real=True)
        for environment in survey.environments
        for path in site_files(survey.absolute(environment), "*.pth")
        for line in read_text(path).splitlines()
        if line.strip() and not line.startswith(("#", "import ", "import\t"))
    ]
    # With no pyproject.toml of its own, a project's imports start from the nearest one above.
    search_paths += [above for above in survey.upwards(survey.root) if _pyproject(survey, above)][
        :1
    ]
    outside = [
        path
        for path in search_paths
        if not is_within(path, survey.root) and "site-packages" not in path
    ]
    if not outside:
        return
    names = (name for source in survey.sources(folder) for name in imports(survey, source))
    imported = {name.partition(".")[0] for name in names}
    for path in outside:
        for name in survey.names_in(path):
            if re.sub(r"\.pyi?$", "", name) in imported:
                survey.depend(path, name)


def _pyproject(survey: Survey, folder: str) -> Table:
    return parse_toml(survey.read(join(folder, "pyproject.toml")))


def _package_name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()
