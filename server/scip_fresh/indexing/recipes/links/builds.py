"""Follows the references in MSBuild, Maven and Gradle files, and in a compilation database."""

import re

from scip_fresh.evidence.paths import is_outside, join, parent
from scip_fresh.indexing.recipes.manifests import read_text
from scip_fresh.indexing.recipes.survey import Survey

_MSBUILD = re.compile(
    r"""<(ProjectReference|Compile|Import)\b[^<>]*?\b(?:Include|Project)\s*=\s*["']([^"'<>]+)"""
)
_SOLUTION = re.compile(r'^Project\(.*?, *"([^"\n]+proj)"', re.MULTILINE)
_THIS_FOLDER = re.compile(r"\$\((?:MSBuildThisFileDirectory|MSBuildProjectDirectory)\)[\\/]?")
_MAVEN_FOLDER = re.compile(r"<(?:module|sourceDirectory|testSourceDirectory)>([^<]+)<")
_MAVEN_PARENT = re.compile(r"<relativePath>([^<]+)<")
_GRADLE_FOLDER = re.compile(r"""\b(?:includeBuild|srcDirs?|projectDir\s*=)[^"'\n]*["']([^"'\n]+)""")
_GRADLE_FLAT = re.compile(r"\bincludeFlat\b(.*)")
_GRADLE_PROJECT = re.compile(r"""\bproject\s*\([^"'\n)]*["']:([^"'\n]+)""")
_OWN_FOLDER = re.compile(r"^\$\{?(?:rootDir|settingsDir|projectDir|(?:project\.)?basedir)\}?/")
_COMPILE_FOLDER = re.compile(r'"directory":\s*"([^"]+)"')
_COMPILE_INCLUDE = re.compile(r'[ "]-(?:I|isystem|iquote)(?:",\s*"| *)([^\s"]+)')
_LARGEST_DATABASE = 512 * 1024 * 1024


def read_msbuild(survey: Survey, path: str) -> None:
    """Reads a solution, a project or an imported file, and the ones that MSBuild adds unasked."""
    folder = parent(path)
    text = _THIS_FOLDER.sub("", survey.read(path))
    links = _MSBUILD.findall(text) + [("Project", target) for target in _SOLUTION.findall(text)]
    for element, targets in links:
        for target in targets.split(";"):
            if "$(" in target:
                continue
            if element == "Compile" or "*" in target:
                survey.depend(folder, target)
                continue
            linked = survey.resolve(folder, target)
            survey.follow(read_msbuild, linked)
            if element != "Import":
                survey.depend(parent(linked))
    for above in survey.upwards(folder):
        for name in ("Directory.Build.props", "Directory.Build.targets"):
            survey.visit(read_msbuild, join(above, name))


def read_pom(survey: Survey, path: str) -> None:
    """Reads a pom.xml for its modules, source folders and parent."""
    folder = parent(path)
    text = survey.read(path)
    for target in _MAVEN_FOLDER.findall(text):
        survey.depend(folder, _OWN_FOLDER.sub("", target.strip()))
    for target in _MAVEN_PARENT.findall(text):
        linked = survey.resolve(folder, target.strip())
        survey.files.add(linked if linked.endswith(".xml") else join(linked, "pom.xml"))


def read_gradle(survey: Survey, path: str) -> None:
    """Reads a Gradle script for the paths and projects that it spells out."""
    folder = parent(path)
    text = survey.read(path)
    for target in _GRADLE_FOLDER.findall(text):
        survey.depend(folder, _OWN_FOLDER.sub("", target))
    for line in _GRADLE_FLAT.findall(text):
        for name in re.findall(r"""["']([^"']+)["']""", line):
            survey.depend(folder, f"../{name}")
    for above in survey.upwards(folder):
        if any(name.startswith("settings.gradle") for name in survey.names_in(above)):
            for project in _GRADLE_PROJECT.findall(text):
                survey.depend(above, project.replace(":", "/"))
            break


def read_compile_commands(survey: Survey, folder: str) -> None:
    """Reads the project's compilation database for include folders inside the workspace."""
    if folder != survey.root:
        return
    for name in survey.recipe.local_state:
        text = read_text(survey.absolute(join(folder, name)), _LARGEST_DATABASE)
        # Each entry is one flat object, and patterns read a large database faster than a parser.
        includes = {
            (base, target)
            for entry in re.split(r"\},\s*\{", text)
            for base in _COMPILE_FOLDER.findall(entry)
            for target in _COMPILE_INCLUDE.findall(entry)
        }
        for base, target in includes:
            path = survey.resolve(survey.resolve(folder, base), target, real=True)
            if not is_outside(path):
                survey.depend(path)
