"""Follows the path dependencies of languages whose manifests a pattern can read."""

import re

from scip_fresh.indexing.recipes.manifests import items, parse_json, strings, table
from scip_fresh.indexing.recipes.paths import basename, join, parent
from scip_fresh.indexing.recipes.survey import Reader, Survey

_GO_PATH = r"""(?:"((?:\.\.?|/)[^"\n]*)"|((?:\.\.?|/)\S*))"""
_GO_REPLACE = re.compile(rf"=>[ \t]*{_GO_PATH}")
_GO_USE = re.compile(rf"^[ \t]*(?:use[ \t(]+)?{_GO_PATH}", re.MULTILINE)
_MSBUILD = re.compile(
    r"""<(ProjectReference|Compile|Import|Project)\b[^<>]*?"""
    r"""\b(?:Include|Project|Path)\s*=\s*["']([^"'<>]+)"""
)
_SOLUTION = re.compile(r'^Project\(.*?, *"([^"\n]+proj)"', re.MULTILINE)
_THIS_FOLDER = re.compile(r"\$\((?:MSBuildThisFileDirectory|MSBuildProjectDirectory)\)[\\/]?")
_GEM_PATH = re.compile(r"""\bpath(?::|[ \t]*=>)?[ \t(]*["']([^"'\n]+)""")
_GEMFILE = re.compile(r"""\beval_gemfile[ \t(]*["']([^"'\n]+)""")
_PUB_PATH = re.compile(r"""[ \t{,]path:[ \t]*["']?([^\s"'#,}^<>][^\n"'#,}]*)""")
_VERSION = re.compile(r"any|\d+\.\d+\.\d+\S*")
_MAVEN_MODULE = re.compile(r"<module>([^<]+)</module>")
_MAVEN_PARENT = re.compile(r"<relativePath>([^<]+)</relativePath>")
_MAVEN_ARTIFACT = re.compile(r"<artifactId>\s*([^<\s]+)")
_GRADLE_BUILD = re.compile(r"""\b(?:includeBuild|projectDir\s*=)[^"'\n]*["']([^"'\n]+)""")
_GRADLE_FLAT = re.compile(r"\bincludeFlat\b(.*)")
_GRADLE_PROJECT = re.compile(r"""\bproject\s*\([^"'\n)]*["']:([^"'\n]+)""")


def _read_go_module(survey: Survey, path: str) -> None:
    text = re.sub(r"(?<!\S)//.*", "", survey.read(path))
    for quoted, bare in _GO_REPLACE.findall(text) + _GO_USE.findall(text):
        survey.depend(parent(path), quoted or bare.rstrip(")"))
    for above in survey.upwards(parent(path)):
        survey.visit(_read_go_workspace, join(above, "go.work"))


def _read_go_workspace(survey: Survey, path: str) -> None:
    """In a workspace, a module may import any other without requiring it."""
    text = re.sub(r"(?<!\S)//.*", "", survey.read(path))
    for quoted, bare in _GO_REPLACE.findall(text):
        survey.depend(parent(path), quoted or bare)
    for quoted, bare in _GO_USE.findall(text):
        survey.depend(parent(path), quoted or bare.rstrip(")"))


def _read_msbuild(survey: Survey, path: str) -> None:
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
            survey.visit(_read_msbuild, linked)
            if element != "Import":
                survey.depend(parent(linked), "")
    for above in survey.upwards(folder):
        for name in ("Directory.Build.props", "Directory.Build.targets"):
            survey.visit(_read_msbuild, join(above, name))


def _read_gemfile(survey: Survey, path: str) -> None:
    text = re.sub(r"(?m)^[ \t]*#.*", "", survey.read(path))
    for target in _GEM_PATH.findall(text):
        survey.depend(parent(path), target)
    for target in _GEMFILE.findall(text):
        survey.visit(_read_gemfile, survey.resolve(parent(path), target))


def _read_composer(survey: Survey, path: str) -> None:
    manifest = table(parse_json(survey.read(path)))
    listed = manifest.get("repositories")
    for repository in [*items(listed), *table(listed).values()]:
        if table(repository).get("type") == "path":
            for target in strings(table(repository).get("url")):
                survey.depend(parent(path), target)


def _read_pubspec(survey: Survey, path: str) -> None:
    folder = parent(path)
    text = survey.read(path) + "\n" + survey.read(join(folder, "pubspec_overrides.yaml"))
    for target in _PUB_PATH.findall(re.sub(r"#.*", "", text)):
        # A popular package is itself named `path`.
        if not _VERSION.fullmatch(target.strip()):
            survey.depend(folder, target.strip())


def _read_pom(survey: Survey, path: str) -> None:
    folder = parent(path)
    text = survey.read(path)
    for module in _MAVEN_MODULE.findall(text):
        survey.depend(folder, module.strip())
    for target in _MAVEN_PARENT.findall(text):
        linked = survey.resolve(folder, target.strip())
        survey.use_file(linked if linked.endswith(".xml") else join(linked, "pom.xml"))


def _read_gradle(survey: Survey, path: str) -> None:
    folder = parent(path)
    text = survey.read(path)
    for target in _GRADLE_BUILD.findall(text):
        survey.depend(folder, re.sub(r"^\$\{?(?:rootDir|settingsDir)\}?/", "", target))
    for line in _GRADLE_FLAT.findall(text):
        for name in re.findall(r"""["']([^"']+)["']""", line):
            survey.depend(folder, f"../{name}")
    for above in survey.upwards(folder):
        if any(basename(name).startswith("settings.gradle") for name in survey.names_in(above)):
            for project in _GRADLE_PROJECT.findall(text):
                survey.depend(above, project.replace(":", "/"))
            break


READERS: dict[tuple[str, ...], Reader] = {
    ("go.mod", "go.work"): _read_go_module,
    ("*.sln", "*.slnx", "*.csproj", "*.vbproj"): _read_msbuild,
    ("Gemfile",): _read_gemfile,
    ("composer.json",): _read_composer,
    ("pubspec.yaml",): _read_pubspec,
    ("pom.xml",): _read_pom,
    ("*.gradle", "*.kts"): _read_gradle,
}
