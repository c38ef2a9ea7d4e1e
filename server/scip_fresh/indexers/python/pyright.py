"""Reads Pyright's settings where scip-python would, and only those that can change an index.

scip-python's own TOML parser predates TOML 1.0, and drops a whole file over one newer construct.
"""

import os
from collections.abc import Iterable
from typing import NamedTuple

from scip_fresh.files.manifests import Table, parse_json, strings, table, text_of, values_at
from scip_fresh.files.reading import content_of
from scip_fresh.indexers.trace import Trace

_FILES = ("scip-pyrightconfig.json", "pyrightconfig.json")
# `include` and `exclude` are not among them, because every source gets a document.
_KEYS = (
    "analyzeUnannotatedFunctions",
    "defineConstant",
    "executionEnvironments",
    "extraPaths",
    "pythonPlatform",
    "pythonVersion",
    "strictDictionaryInference",
    "strictListInference",
    "strictParameterNoneValue",
    "strictSetInference",
    "stubPath",
    "venv",
    "venvPath",
)


class Settings(NamedTuple):
    """Pyright's settings, and the absolute path of the folder that their paths start from."""

    folder: str
    values: Table

    def paths(self, key: str) -> list[str]:
        """Returns the absolute paths that a setting names."""
        given = strings(self.values.get(key))
        return [os.path.normpath(os.path.join(self.folder, path)) for path in given]

    def environment(self) -> str | None:
        """Returns the folder of the virtual environment that the settings name."""
        named = zip(self.paths("venvPath"), strings(self.values.get("venv")), strict=False)
        return next((os.path.normpath(os.path.join(*parts)) for parts in named), None)


def settings_of(seen: Trace, folders: Iterable[str]) -> Settings:
    """Returns the settings that apply in the first folder, given it and those above it."""
    folders = list(folders)
    for folder in folders:
        for path in (os.path.join(folder, name) for name in _FILES):
            if seen.is_file(path):
                return Settings(folder, _from_json(seen, path))
    for folder in folders:
        if seen.is_file(path := os.path.join(folder, "pyproject.toml")):
            own, shared = _given(seen, path, "tool.scip."), _given(seen, path, "tool.pyright.")
            return Settings(folder, own or shared)
    return Settings(folders[0], {})


def _from_json(seen: Trace, path: str) -> Table:
    if values_at(path, content_of(path) or b"", ()) is not None:
        return _given(seen, path, "")
    # Only plain JSON can be an input key by key, and Pyright also allows comments.
    values = table(parse_json(text_of(seen.read(path))))
    return {key: values[key] for key in _KEYS if key in values}


def _given(seen: Trace, path: str, prefix: str) -> Table:
    values = seen.values(path, *(prefix + key for key in _KEYS))
    return {key: value for key, value in zip(_KEYS, values, strict=True) if value is not None}
