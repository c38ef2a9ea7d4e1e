"""The keys of `scip-fresh.toml`. The parser and the JSON Schema both come from these tables."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from scip_fresh.indexers.catalog import RECIPES
from scip_fresh.model.names import CONFIG_FILE

Schema = dict[str, object]

LONGEST_LIST = 1000


class Kind(NamedTuple):
    """A kind of value: how the parser tests it, and how a JSON Schema says the same."""

    accepts: Callable[[object], bool]
    schema: Schema


class Key(NamedTuple):
    """One key of the configuration."""

    kind: Kind
    expected: str
    """What an error says that the value must be."""
    meaning: str
    """What an editor shows beside a completion."""


def json_schema() -> Schema:
    """Returns the JSON Schema from which editors complete and check the file."""
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": CONFIG_FILE,
        **_table_schema(TOP_KEYS),
    }


def _table_schema(keys: Mapping[str, Key]) -> Schema:
    properties = {name: {"description": k.meaning, **k.kind.schema} for name, k in keys.items()}
    return {"type": "object", "additionalProperties": False, "properties": properties}


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value != "" and "\0" not in value


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _is_command(value: object) -> bool:
    if not (isinstance(value, list) and value and _is_text(value[0])):
        return False
    return _is_texts([part for part in value if part != ""])


def _is_seconds(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and value > 0


def _is_tables(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


_TEXT = Kind(_is_text, {"type": "string", "minLength": 1})
_TEXTS = Kind(_is_texts, {"type": "array", "items": _TEXT.schema, "maxItems": LONGEST_LIST})
_SOME_TEXTS = Kind(lambda value: _is_texts(value) and value != [], _TEXTS.schema | {"minItems": 1})
_COMMAND = Kind(_is_command, {"type": "array", "items": {"type": "string"}, "minItems": 1})
_SECONDS = Kind(_is_seconds, {"type": "number", "exclusiveMinimum": 0})
# The parser looks the name up later, so that its error can suggest the closest one.
_RECIPE = Kind(_is_text, {"enum": [recipe.name for recipe in RECIPES]})
_INDEX_KINDS = ["scip", "artifact"]

INDEX_KEYS = {
    "name": Key(
        _TEXT, 'a text, such as name = "scip"', "The index's name in reports and commands."
    ),
    "path": Key(
        _TEXT, 'a path, such as path = "index.scip"', "The index file, relative to the workspace."
    ),
    "root": Key(
        _TEXT,
        'a folder, such as root = "."',
        "The folder in which the indexer runs. Patterns are relative to it.",
    ),
    "indexer": Key(
        _RECIPE,
        'the name of a recipe, such as indexer = "scip-typescript"',
        "The built-in recipe that builds the index.",
    ),
    "command": Key(
        _COMMAND,
        'a list with no shell syntax, such as ["make", "OUT={output}"]',
        "A program and its arguments, run with no shell. {output} is the path to write.",
    ),
    "inputs": Key(
        _SOME_TEXTS,
        'a list of patterns, such as inputs = ["*.ts"]',
        "The files that the index is built from, as patterns in gitignore syntax.",
    ),
    "exclude": Key(
        _TEXTS,
        'a list of patterns, such as exclude = ["fixtures/"]',
        "The files to leave out, as patterns in gitignore syntax.",
    ),
    "timeout": Key(
        _SECONDS,
        "a number of seconds above 0, such as timeout = 1800",
        "The seconds that one run of the indexer may take.",
    ),
    "kind": Key(
        Kind(_INDEX_KINDS.__contains__, {"enum": _INDEX_KINDS}),
        '"scip" or "artifact"',
        "A SCIP index, or an artifact: any other file that is built from inputs.",
    ),
}
TOP_KEYS = {
    "require": Key(
        _TEXTS,
        'a list of check names, such as require = ["semgrep"]',
        "The checks to report even when their slice is absent.",
    ),
    "index": Key(
        Kind(
            _is_tables,
            {"type": "array", "items": _table_schema(INDEX_KEYS), "maxItems": LONGEST_LIST},
        ),
        "a list of tables: start each with [[index]], in double brackets",
        "One index or artifact.",
    ),
}
