"""Finds the Python environment that a project's imports are looked up in.

A virtual environment is read, never run, because a repository can supply its programs.
"""

import json
import os
import re
import subprocess
from typing import NamedTuple

from scip_fresh.files.manifests import text_of
from scip_fresh.files.supplied import Repository
from scip_fresh.host.programs import runnable
from scip_fresh.indexers.choices import PYTHON, USER_SITE
from scip_fresh.indexers.job import Job
from scip_fresh.indexers.python.interpreter import (
    in_its_real_folder,
    is_virtual,
    prefix_of,
    python_in,
)
from scip_fresh.model.errors import BuildError
from scip_fresh.model.text import sanitise

_USUAL_NAMES = (".venv", "venv")
_ANSWER_SECONDS = 30
# With -I and -S, Python imports nothing from the project and runs no .pth file.
_QUESTION = (
    "import json, site, sys;"
    " print(json.dumps(['%d.%d' % sys.version_info[:2], site.getusersitepackages(),"
    " site.getsitepackages(), sys.executable or '']))"
)


class Environment(NamedTuple):
    """Where installed packages lie. All paths are absolute."""

    folder: str | None
    """The virtual environment, if it is one."""
    python_version: str
    sites: tuple[str, ...]
    """The site-packages folders."""
    executable: str = ""
    """The Python that answered, if one was asked."""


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
        sites += _ask(job, python_in([values.get("home", "")])).sites
    return Environment(folder, version[0] if version else "", sites)


def environment_on_path(job: Job) -> Environment:
    """Returns the environment of the Python that a shell would start, which may be none."""
    interpreters = job.choices.interpreters
    program = interpreters.program
    environment = _virtual_around(job, program) or _ask(job, program)
    interpreters.note_answer(environment.executable)
    job.choices.record(PYTHON)
    # A launcher may have started the Python of a virtual environment, which -S hides from it.
    return _virtual_around(job, environment.executable) or environment


def search_paths(job: Job, environment: Environment) -> list[str]:
    """Returns the folders that Python would import from, apart from its standard library."""
    paths = [_as_workspace_spells(job, entry) for entry in job.choices.import_path()]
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


def _virtual_around(job: Job, program: str | None) -> Environment | None:
    return environment_at(job, prefix_of(program)) if program else None


def _ask(job: Job, program: str | None) -> Environment:
    if program is None:
        return Environment(None, "", ())
    if _is_in_workspace(job, program) or Repository(job.workspace).supplied([program]):
        holder = os.path.dirname(program)
        prefix = os.path.dirname(holder) if os.path.basename(holder) == "bin" else holder
        return Environment(None, "", _sites_below(job, prefix))
    try:
        answer = subprocess.run(
            runnable([in_its_real_folder(program), "-I", "-S", "-B", "-"]),
            input=_QUESTION.encode(),
            cwd=job.path(),
            capture_output=True,
            timeout=_ANSWER_SECONDS,
            check=True,
        )
        version, personal, shared, executable = json.loads(answer.stdout)
    except subprocess.TimeoutExpired as error:
        # It may answer next time, and an index without its packages would count as fresh.
        raise BuildError(
            f"{sanitise(program)} did not say where its packages are within {_ANSWER_SECONDS} "
            "seconds. Try again, or put a working Python first on PATH."
        ) from error
    except (OSError, ValueError, subprocess.SubprocessError):
        return Environment(None, "", ())
    if not is_virtual(executable):
        home = os.path.join(os.path.expanduser("~"), "")
        job.choices.record(USER_SITE + (personal or "").replace(home, f"~{os.sep}", 1))
    given = [*([] if os.environ.get("PYTHONNOUSERSITE") else [personal]), *shared]
    sites = tuple(site for site in given if site and site.endswith("-packages"))
    return Environment(None, version, sites, executable)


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
