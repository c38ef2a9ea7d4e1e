"""Follows a Rust project's path dependencies, workspace members, patches and included files."""

import re

from scip_fresh.files.manifests import Table, parse_toml, strings, strings_below, table
from scip_fresh.files.paths import is_at_or_below, join, parent
from scip_fresh.indexers.dependencies import InputFinder

_KINDS = ("dependencies", "build-dependencies", "build_dependencies")
_OWN_KINDS = (*_KINDS, "dev-dependencies", "dev_dependencies")
_INCLUDED = re.compile(r'(?:#\[path\s*=|include!\s*\()\s*"([^"\n]+)"')
_MODULE = re.compile(r"\bmod\s++(?:r#)?(\w++)\s*+;")


def read_manifest(finder: InputFinder, path: str) -> None:
    """Reads one Cargo.toml, and that of the workspace it belongs to."""
    folder = parent(path)
    manifest = parse_toml(finder.read(path))
    home, shared = _workspace(finder, folder, manifest)
    # Cargo does not build the tests of a dependency.
    kinds = _OWN_KINDS if is_at_or_below(folder, finder.root) else _KINDS
    for section in (manifest, *table(manifest, "target").values()):
        for kind in kinds:
            for name, dependency in table(section, kind).items():
                if table(dependency).get("workspace"):
                    _use_crates(finder, home, table(shared, "workspace", "dependencies", name))
                _use_crates(finder, folder, dependency)
    _use_crates(finder, home, [shared.get("patch"), shared.get("replace")])
    targets = [manifest.get(kind) for kind in ("lib", "bin", "test", "bench", "example")]
    for source in strings_below(targets, "path"):
        finder.depend(folder, parent(source))
    for member in strings(table(manifest, "workspace").get("members")):
        finder.depend(folder, member)
    for above in finder.upwards(folder):
        finder.visit(_read_config, join(above, ".cargo/config.toml"))


def read_folder(finder: InputFinder, folder: str) -> None:
    """Reads the manifests below `folder`, and its sources for what they include by path."""
    finder.read_markers(folder, ("Cargo.toml",), read_manifest)
    for path in finder.sources(folder):
        finder.visit(_read_source, path)


def _read_source(finder: InputFinder, path: str) -> None:
    text = finder.peek(path)
    for module in _MODULE.findall(text):
        homes = parent(path), path.removesuffix(".rs")
        tried = [join(home, module + form) for home in homes for form in (".rs", "/mod.rs")]
        if not any(map(finder.is_ordinary_source, tried)):
            finder.awaited.update(tried)
    for target in _INCLUDED.findall(text):
        included = finder.resolve(parent(path), target)
        finder.files.add(included)
        finder.follow(_read_source, included)
        # A module's own modules lie beside it, but an ancestor would bring in every sibling.
        if not is_at_or_below(finder.root, parent(included)):
            finder.depend(parent(included))


def _use_crates(finder: InputFinder, base: str, dependencies: object) -> None:
    for target in strings_below(dependencies, "path"):
        finder.depend(base, target)
        finder.follow(read_manifest, join(finder.resolve(base, target), "Cargo.toml"))


def _read_config(finder: InputFinder, path: str) -> None:
    config = parse_toml(finder.peek(path))
    _use_crates(finder, parent(parent(path)), [config.get("patch"), {"path": config.get("paths")}])


def _workspace(finder: InputFinder, folder: str, manifest: Table) -> tuple[str, Table]:
    named = strings(table(manifest, "package").get("workspace"))
    for home in [finder.resolve(folder, target) for target in named] or finder.upwards(folder):
        shared = parse_toml(finder.read(join(home, "Cargo.toml")))
        if "workspace" in shared:
            return home, shared
    return folder, manifest
