"""Follows the references in Maven and Gradle files."""

import re

from scip_fresh.files.paths import join, parent
from scip_fresh.indexers.dependencies import InputFinder

_MAVEN_FOLDER = re.compile(r"<(?:module|sourceDirectory|testSourceDirectory)>([^<]+)<")
_MAVEN_PARENT = re.compile(r"<relativePath>([^<]+)<")
_GRADLE_FOLDER = re.compile(r"""\b(?:includeBuild|srcDirs?|projectDir\s*=)[^"'\n]*["']([^"'\n]+)""")
_GRADLE_FLAT = re.compile(r"\bincludeFlat\b(.*)")
_GRADLE_PROJECT = re.compile(r"""\bproject\s*\([^"'\n)]*["']:([^"'\n]+)""")
_OWN_FOLDER = re.compile(r"^\$\{?(?:rootDir|settingsDir|projectDir|(?:project\.)?basedir)\}?/")


def read_folder(finder: InputFinder, folder: str) -> None:
    """Reads the manifests in and below a folder that the project uses."""
    finder.read_markers(folder, ("pom.xml",), _read_pom)
    finder.read_markers(folder, ("*.gradle", "*.kts"), _read_gradle)


def _read_pom(finder: InputFinder, path: str) -> None:
    """Reads a pom.xml for its modules, source folders and parent."""
    folder = parent(path)
    text = finder.read(path)
    for target in _MAVEN_FOLDER.findall(text):
        finder.depend(folder, _OWN_FOLDER.sub("", target.strip()))
    for target in _MAVEN_PARENT.findall(text):
        linked = finder.resolve(folder, target.strip())
        finder.files.add(linked if linked.endswith(".xml") else join(linked, "pom.xml"))


def _read_gradle(finder: InputFinder, path: str) -> None:
    """Reads a Gradle script for the paths and projects that it spells out."""
    folder = parent(path)
    text = finder.read(path)
    for target in _GRADLE_FOLDER.findall(text):
        finder.depend(folder, _OWN_FOLDER.sub("", target))
    for line in _GRADLE_FLAT.findall(text):
        for name in re.findall(r"""["']([^"']+)["']""", line):
            finder.depend(folder, f"../{name}")
    for above in finder.upwards(folder):
        if any(name.startswith("settings.gradle") for name in finder.names_in(above)):
            for project in _GRADLE_PROJECT.findall(text):
                finder.depend(above, project.replace(":", "/"))
            break
