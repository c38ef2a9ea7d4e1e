"""Follows the references in MSBuild files."""

import re
from collections.abc import Iterator

from scip_fresh.files.paths import join, parent
from scip_fresh.files.xml_manifests import parse_xml
from scip_fresh.indexers.input_finder import InputFinder

# The attribute by which each element names other files. `Project` is a solution's, in `.slnx`.
_REFERENCES = {
    "ProjectReference": "Include",
    "Compile": "Include",
    "Import": "Project",
    "Project": "Path",
}
_IN_OLD_SOLUTION = re.compile(r'^Project\(.*?, *"([^"\n]+proj)"', re.MULTILINE)
_THIS_FOLDER = re.compile(r"\$\((?:MSBuildThisFileDirectory|MSBuildProjectDirectory)\)[\\/]?")


def read_folder(finder: InputFinder, folder: str) -> None:
    """Reads the manifests in and below a folder that the project uses."""
    finder.read_markers(folder, finder.recipe.markers, _read_msbuild)


def references(content: bytes | None) -> Iterator[tuple[str, str]]:
    """Yields each path that an MSBuild file spells out, after the name of its element."""
    top = parse_xml(content)
    for element, attribute in _REFERENCES.items():
        for found in top.iterfind(f".//{{*}}{element}[@{attribute}]"):
            paths = _THIS_FOLDER.sub("", found.attrib[attribute]).split(";")
            yield from ((element, path.strip()) for path in paths if path and "$(" not in path)


def _read_msbuild(finder: InputFinder, path: str) -> None:
    """Reads a solution, a project or an imported file, and the ones that MSBuild adds unasked."""
    folder = parent(path)
    listed = _IN_OLD_SOLUTION.findall(finder.read(path))
    for element, target in [*references(finder.content(path)), *(("Project", p) for p in listed)]:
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
