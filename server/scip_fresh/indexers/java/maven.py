"""How Maven is run for scip-java, and what it can say about a build."""

import os
import re
from collections.abc import Iterator
from textwrap import shorten
from typing import NamedTuple
from xml.etree.ElementTree import Element

from scip_fresh.files.manifests import MAX_MANIFEST_BYTES, text_of
from scip_fresh.files.reading import content_of
from scip_fresh.files.xml_manifests import parse_xml
from scip_fresh.host.programs import which
from scip_fresh.indexers.build_report import FinishedRun
from scip_fresh.indexers.job import Job
from scip_fresh.indexers.recipe import words

# The switches of plugins that check, document or rewrite the code, and that no compiler waits for.
_SKIPPED = words(
    "maven.javadoc maven.source enforcer checkstyle spotless.check spotless.apply fmt formatter"
    " rat license spotbugs pmd animal.sniffer jacoco gpg"
)
# A module may need its sibling's jar, and one that fails must not keep the rest from being indexed.
BUILD_ARGUMENTS = (
    *words("--batch-mode --fail-never clean package -DskipTests"),
    *(f"-D{plugin}.skip=true" for plugin in _SKIPPED),
)
_DESCRIBE = "org.apache.maven.plugins:maven-help-plugin:3.4.0:effective-pom"
# A compiler's first error follows on the next line.
_FAILURE = re.compile(
    r"^\[ERROR\] Failed to execute goal .*?on project (\S+): (.*)(?:\n\[ERROR\] (.*\.java:.*))?",
    re.MULTILINE,
)
_LONGEST_CAUSE = 160


class Module(NamedTuple):
    """One module as Maven sees it, with what it inherits. Paths are absolute."""

    name: str
    folder: str
    source_folders: list[str]
    """Those that are compiled: none for a module that only groups others."""
    output_folder: str
    plugin_settings: list[str]
    """Every value in the configuration of its plugins. Some are paths."""


def modules(job: Job, run: FinishedRun) -> list[Module]:
    """Returns the modules of the build, or none if Maven cannot say."""
    program = which("mvnw", [job.path()]) or which("mvn")
    answer = os.path.join(job.scratch, "effective-pom.xml")
    if not program or run.ask([program, "--batch-mode", _DESCRIBE, f"-Doutput={answer}"]) is None:
        return []
    top = parse_xml(content_of(answer))
    return [_module(project) for project in (top.findall("{*}project") or [top]) if len(project)]


def failures(log: str) -> dict[str, str]:
    """Returns why each module failed, by its name."""
    causes = {}
    for name, cause, first_error in _FAILURE.findall(text_of(content_of(log))):
        cause = (
            re.sub(r".*[\\/](?=[^\\/]+\.java:)", "", first_error) or cause.partition(" -> [Help")[0]
        )
        causes[name] = shorten(cause, _LONGEST_CAUSE, placeholder="...")
    return causes


def manifests(folder: str) -> Iterator[str]:
    """Yields a module's POM and its parents on disk, of which Maven names only the first."""
    seen = set()
    path = os.path.join(folder, "pom.xml")
    while path not in seen:
        seen.add(path)
        yield path
        parent = parse_xml(content_of(path, MAX_MANIFEST_BYTES)).find("{*}parent")
        named = "" if parent is None else parent.findtext("{*}relativePath", "..").strip()
        if named:
            path = os.path.realpath(os.path.join(os.path.dirname(path), named))
            path = os.path.join(path, "pom.xml") if os.path.isdir(path) else path


def _module(project: Element) -> Module:
    def folder(name: str) -> str:
        return os.path.normpath(project.findtext(f"{{*}}build/{{*}}{name}", ""))

    # The answer does not say where a module lies, but no build moves this folder from its default.
    scripts, default = folder("scriptSourceDirectory"), os.path.join("src", "main", "scripts")
    output = folder("directory")
    is_compiled = project.findtext("{*}packaging") != "pom"
    settings = project.iterfind("{*}build/{*}plugins//{*}configuration//*")
    return Module(
        project.findtext("{*}artifactId", ""),
        os.path.dirname(scripts.removesuffix(default) if scripts.endswith(default) else output),
        [folder("sourceDirectory"), folder("testSourceDirectory")] if is_compiled else [],
        output,
        [text for setting in settings if (text := (setting.text or "").strip())],
    )
