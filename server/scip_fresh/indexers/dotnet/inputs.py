"""Follows the references in MSBuild files."""

import re

from scip_fresh.files.paths import join, parent
from scip_fresh.indexers.dependencies import InputFinder

_MSBUILD = re.compile(
    r"""<(ProjectReference|Compile|Import)\b[^<>]*?\b(?:Include|Project)\s*=\s*["']([^"'<>]+)"""
)
_SOLUTION = re.compile(r'^Project\(.*?, *"([^"\n]+proj)"', re.MULTILINE)
_THIS_FOLDER = re.compile(r"\$\((?:MSBuildThisFileDirectory|MSBuildProjectDirectory)\)[\\/]?")


def read_folder(finder: InputFinder, folder: str) -> None:
    """Reads the manifests in and below a folder that the project uses."""
    finder.read_markers(folder, ("*.sln", "*.csproj", "*.vbproj"), _read_msbuild)


def _read_msbuild(finder: InputFinder, path: str) -> None:
    """Reads a solution, a project or an imported file, and the ones that MSBuild adds unasked."""
    folder = parent(path)
    text = _THIS_FOLDER.sub("", finder.read(path))
    links = _MSBUILD.findall(text) + [("Project", target) for target in _SOLUTION.findall(text)]
    for element, targets in links:
        for target in targets.split(";"):
            if "$(" in target:
                continue
            if element == "Compile" or "*" in target:
                finder.depend(folder, target)
                continue
            linked = finder.resolve(folder, target)
            finder.follow(_read_msbuild, linked)
            if element != "Import":
                finder.depend(parent(linked))
    for above in finder.upwards(folder):
        for name in ("Directory.Build.props", "Directory.Build.targets"):
            finder.visit(_read_msbuild, join(above, name))
