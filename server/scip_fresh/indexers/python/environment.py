"""Finds the Python environment that a project's imports are looked up in.

A virtual environment is read, never run, because a repository can supply its programs.
"""

import json
import os
import re
import subprocess
from typing import NamedTuple

from scip_fresh.files.manifests import text_of
from scip_fresh.host.programs import runnable, which
from scip_fresh.indexers.job import Job

_USUAL_NAMES = (".venv", "venv")
_ANSWER_SECONDS = 30
# With -I and -S, Python imports nothing from the project and runs no .pth file.
_QUESTION = (
    "import json, site, sys;"
    " print(json.dumps(['%d.%d' % sys.version_info[:2], site.getusersitepackages(),"
    " site.getsitepackages()]))"
)


class Environment(NamedTuple):
    """Where installed packages lie. All paths are absolute."""

    folder: str | None
    """The virtual environment, if it is one."""
    python_version: str
    sites: tuple[str, ...]
    """The site-packages folders."""


def environment_in(job: Job, folder: str) -> Environment | None:
    """Returns the virtual environment, of any name, that lies directly in a folder."""
    for name in (*_USUAL_NAMES, *job.seen.names(folder, "/pyvenv.cfg")):
        if environment := environment_at(job, os.path.join(folder, name)):
            return environment
    return None


def environment_at(job: Job, folder: str) -> Environment | None:
    """Returns the virtual environment that a folder is, if it is one."""
    content = job.seen.read(os.path.join(folder, "pyvenv.cfg"))
    if content is None:
        return None
    values = dict(re.findall(r"(?m)^([\w-]+) *= *(.*?)\s*$", text_of(content)))
    version = re.match(r"\d+\.\d+|", values.get("version") or values.get("version_info", ""))
    sites = _sites_below(job, folder)
    if values.get("include-system-site-packages", "").lower() == "true":
        sites += _ask(job, _python_in([values.get("home", "")])).sites
    return Environment(folder, version[0] if version else "", sites)


def environment_on_path(job: Job) -> Environment:
    """Returns the environment of the Python that a shell would start, which may be none."""
    program = _python_in(None)
    prefix = os.path.dirname(os.path.dirname(program or ""))
    return (prefix and environment_at(job, prefix)) or _ask(job, program)


def search_paths(job: Job, environment: Environment) -> list[str]:
    """Returns the folders that Python would import from, apart from its standard library."""
    given = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    paths = [job.path(entry) for entry in given]
    for site in environment.sites:
        paths.append(site)
        for name in job.seen.names(site, ".pth"):
            lines = text_of(job.seen.read(os.path.join(site, name))).splitlines()
            entries = [line.strip() for line in lines if not re.match(r"#|import\s|\s*$", line)]
            paths += [_as_workspace_spells(job, os.path.join(site, each)) for each in entries]
    return list(dict.fromkeys(paths))


def _is_in_workspace(job: Job, path: str) -> bool:
    """Returns whether a path lies in the workspace, as it is spelled or where it leads."""
    top = os.path.join(job.workspace, "")
    return path.startswith(top) or _as_workspace_spells(job, path).startswith(top)


def _python_in(folders: list[str] | None) -> str | None:
    # On Windows, `python3` is most often a stub that opens the Microsoft Store.
    names = ("python", "python3") if os.name == "nt" else ("python3", "python")
    return next(filter(None, (which(name, folders) for name in names)), None)


def _ask(job: Job, program: str | None) -> Environment:
    if program is None:
        return Environment(None, "", ())
    if _is_in_workspace(job, program):
        holder = os.path.dirname(program)
        prefix = os.path.dirname(holder) if os.path.basename(holder) == "bin" else holder
        return Environment(None, "", _sites_below(job, prefix))
    if os.path.basename(os.path.dirname(program)) == "shims":
        # Through this file, a version manager such as pyenv chooses which Python answers.
        job.seen.read(job.path(".python-version"))
    try:
        answer = subprocess.run(
            runnable([program, "-I", "-S", "-B", "-"]),
            input=_QUESTION.encode(),
            cwd=job.path(),
            capture_output=True,
            timeout=_ANSWER_SECONDS,
            check=True,
        )
        version, personal, shared = json.loads(answer.stdout)
    except (OSError, ValueError, subprocess.SubprocessError):
        return Environment(None, "", ())
    sites = [*([] if os.environ.get("PYTHONNOUSERSITE") else [personal]), *shared]
    return Environment(None, version, tuple(s for s in sites if s and s.endswith("-packages")))


def _sites_below(job: Job, prefix: str) -> tuple[str, ...]:
    library = os.path.join(prefix, "lib")
    versions = [os.path.join(library, name) for name in job.seen.names(library, "")]
    sites = (os.path.join(each, "site-packages") for each in (*versions, f"{prefix}{os.sep}Lib"))
    return tuple(site for site in sites if job.seen.is_folder(site))


def _as_workspace_spells(job: Job, path: str) -> str:
    """An installer writes real paths, while the workspace may have been reached through a link."""
    real, top = os.path.realpath(path), os.path.join(os.path.realpath(job.workspace), "")
    inside = os.path.join(real, "").startswith(top)
    return os.path.normpath(os.path.join(job.workspace, real[len(top) :]) if inside else path)
