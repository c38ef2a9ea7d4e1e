"""Finds a project's Python virtual environment and lists what is installed in it."""

import glob
import os
import re

from scip_fresh.files.digests import package_folders
from scip_fresh.files.manifests import Table, text_of
from scip_fresh.files.paths import join, upwards
from scip_fresh.files.reading import content_of, names_in

_USUAL_NAMES = (".venv", "venv")


def environment_candidates(workspace: str, top: str, root: str) -> list[str]:
    """Returns the folders that are, or may become, the project's environment, best first."""
    candidates = []
    for folder in upwards(root, top):
        path = os.path.join(workspace, folder)
        existing = [name for name in names_in(path) if is_environment(os.path.join(path, name))]
        candidates += [join(folder, name) for name in dict.fromkeys([*_USUAL_NAMES, *existing])]
    return candidates


def is_environment(folder: str) -> bool:
    """Returns whether the folder at this absolute path is a virtual environment."""
    return os.path.isfile(os.path.join(folder, "pyvenv.cfg"))


def site_files(environment: str, pattern: str) -> list[str]:
    """Returns the absolute paths that match `pattern` in an environment's site-packages."""
    return sorted(
        os.path.join(site, path)
        for site in package_folders(environment)
        for path in glob.glob(pattern, root_dir=site)
    )


def installed_packages(environment: str) -> list[Table]:
    """Returns each package's name, version and modules, as `scip-python --environment` reads."""
    packages: list[Table] = []
    for folder in site_files(environment, "*.dist-info"):
        metadata = text_of(content_of(os.path.join(folder, "METADATA")))
        name = re.search(r"^Name: *(\S+)", metadata, re.MULTILINE)
        version = re.search(r"^Version: *(\S+)", metadata, re.MULTILINE)
        record = text_of(content_of(os.path.join(folder, "RECORD")))
        modules = re.findall(r"^(?!\.\.)([^,\n]+\.pyi?),", record, re.MULTILINE)
        if name and version:
            files = [os.path.normpath(module) for module in modules]
            packages.append({"name": name[1], "version": version[1], "files": files})
    return packages
