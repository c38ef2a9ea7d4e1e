"""Follows a Rust project's path dependencies, workspace members, patches and included files."""

import re

from scip_fresh.evidence.paths import join, parent
from scip_fresh.indexing.recipes.manifests import Table, parse_toml, strings, strings_below, table
from scip_fresh.indexing.recipes.paths import is_within
from scip_fresh.indexing.recipes.survey import Survey

_KINDS = ("dependencies", "build-dependencies", "build_dependencies")
_OWN_KINDS = (*_KINDS, "dev-dependencies", "dev_dependencies")
_INCLUDED = re.compile(r'(?:#\[path\s*=|include!\s*\()\s*"([^"\n]+)"')
_MODULE = re.compile(r"\bmod\s++(?:r#)?(\w++)\s*+;")


def read_manifest(survey: Survey, path: str) -> None:
    """Reads one Cargo.toml, and that of the workspace it belongs to."""
    folder = parent(path)
    manifest = parse_toml(survey.read(path))
    home, shared = _workspace(survey, folder, manifest)
    # Cargo does not build the tests of a dependency.
    kinds = _OWN_KINDS if is_within(folder, survey.root) else _KINDS
    for section in (manifest, *table(manifest, "target").values()):
        for kind in kinds:
            for name, dependency in table(section, kind).items():
                if table(dependency).get("workspace"):
                    _use_crates(survey, home, table(shared, "workspace", "dependencies", name))
                _use_crates(survey, folder, dependency)
    _use_crates(survey, home, [shared.get("patch"), shared.get("replace")])
    targets = [manifest.get(kind) for kind in ("lib", "bin", "test", "bench", "example")]
    for source in strings_below(targets, "path"):
        survey.depend(folder, parent(source))
    for member in strings(table(manifest, "workspace").get("members")):
        survey.depend(folder, member)
    for above in survey.upwards(folder):
        survey.visit(_read_config, join(above, ".cargo/config.toml"))


def read_sources(survey: Survey, folder: str) -> None:
    """Reads the sources below `folder` for the files that they include by path."""
    for path in survey.sources(folder):
        survey.visit(_read_source, path)


def _read_source(survey: Survey, path: str) -> None:
    text = survey.peek(path)
    for module in _MODULE.findall(text):
        homes = parent(path), path.removesuffix(".rs")
        tried = [join(home, module + form) for home in homes for form in (".rs", "/mod.rs")]
        if not any(map(survey.is_ordinary_source, tried)):
            survey.awaited.update(tried)
    for target in _INCLUDED.findall(text):
        included = survey.resolve(parent(path), target)
        survey.files.add(included)
        survey.follow(_read_source, included)
        # A module's own modules lie beside it, but an ancestor would bring in every sibling.
        if not is_within(survey.root, parent(included)):
            survey.depend(parent(included))


def _use_crates(survey: Survey, base: str, dependencies: object) -> None:
    for target in strings_below(dependencies, "path"):
        survey.depend(base, target)
        survey.follow(read_manifest, join(survey.resolve(base, target), "Cargo.toml"))


def _read_config(survey: Survey, path: str) -> None:
    config = parse_toml(survey.peek(path))
    _use_crates(survey, parent(parent(path)), [config.get("patch"), {"path": config.get("paths")}])


def _workspace(survey: Survey, folder: str, manifest: Table) -> tuple[str, Table]:
    named = strings(table(manifest, "package").get("workspace"))
    for home in [survey.resolve(folder, target) for target in named] or survey.upwards(folder):
        shared = parse_toml(survey.read(join(home, "Cargo.toml")))
        if "workspace" in shared:
            return home, shared
    return folder, manifest
