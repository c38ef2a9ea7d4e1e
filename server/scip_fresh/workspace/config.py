"""Reads `scip-fresh.toml`. Each error names the key and the fix."""

import os
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import Any, NamedTuple

from scip_fresh.files.paths import join
from scip_fresh.files.patterns import Patterns
from scip_fresh.files.reading import read_file
from scip_fresh.indexers.catalog import RECIPES, recipe_named
from scip_fresh.inputs.target import DEFAULT_TIMEOUT, Target
from scip_fresh.model.errors import UsageError
from scip_fresh.model.names import CONFIG_FILE, DEFAULT_INDEX
from scip_fresh.model.text import sanitise
from scip_fresh.workspace.guard import guard

MAX_CONFIG_BYTES = 1 << 20
MAX_COMMAND_LENGTH = 8000


class Config(NamedTuple):
    """The configuration. A target that was given no name has the name ""."""

    require: tuple[str, ...] = ()
    targets: tuple[Target, ...] = ()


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


_Schema = dict[str, tuple[Callable[[object], bool], str]]
_TOP: _Schema = {
    "require": (_is_texts, 'a list of check names, such as require = ["semgrep"]'),
    "index": (_is_tables, "a list of tables: start each with [[index]], in double brackets"),
}
_INDEX: _Schema = {
    "name": (_is_text, 'a text, such as name = "scip"'),
    "path": (_is_text, 'a path, such as path = "index.scip"'),
    "root": (_is_text, 'a folder, such as root = "."'),
    "indexer": (_is_text, 'the name of a recipe, such as indexer = "scip-typescript"'),
    "command": (_is_command, 'a list with no shell syntax, such as ["make", "OUT={output}"]'),
    "inputs": (lambda v: _is_texts(v) and v != [], 'a list of patterns, such as inputs = ["*.ts"]'),
    "exclude": (_is_texts, 'a list of patterns, such as exclude = ["fixtures/"]'),
    "timeout": (_is_seconds, "a number of seconds above 0, such as timeout = 1800"),
    "kind": (lambda value: value in ("scip", "artifact"), '"scip" or "artifact"'),
}


def load_config(workspace: str, checks: Collection[str]) -> Config:
    """Returns the workspace's configuration. `checks` are the registered names."""
    path = os.path.join(workspace, CONFIG_FILE)
    if not os.path.lexists(path):
        return Config()
    # With no configuration, a check is spared the 5 ms that the TOML parser takes to load.
    from scip_fresh.files.manifests import load_toml

    try:
        return _parse(
            workspace, load_toml(read_file(path, MAX_CONFIG_BYTES).decode("utf-8-sig")), checks
        )
    except UsageError as error:
        problem = str(error)
    except OSError as error:
        problem = f"it cannot be read ({error.strerror or 'not a file'}). Repair or delete it."
    except UnicodeDecodeError:
        problem = "it is not UTF-8. Save it as UTF-8."
    except (ValueError, RecursionError) as error:
        problem = f"it is not valid TOML: {sanitise(str(error))}. Correct that line."
    raise UsageError(f"{CONFIG_FILE}: {problem}")


def unknown(what: str, name: str, choices: Collection[str]) -> UsageError:
    """Returns the error for a name that is not among the choices."""
    close = get_close_matches(name[:100], choices, n=1)
    listed = sanitise(", ".join(choices))
    fix = f'Did you mean "{sanitise(close[0])}"?' if close else f"Use one of: {listed}."
    return UsageError(f'unknown {what} "{sanitise(name, 100)}". {fix}')


def _parse(workspace: str, document: dict[str, Any], checks: Collection[str]) -> Config:
    for key in document.keys() & _INDEX.keys():
        raise UsageError(f'"{key}" describes one index. Put it under an [[index]] line.')
    _validate(document, _TOP)
    for name in document.get("require", ()):
        if name not in checks:
            raise unknown("check in require:", name, checks)
    targets: dict[str, Target] = {}
    names = set(checks) - {"scip"}
    for number, table in enumerate(document.get("index", ()), 1):
        try:
            target = _target(workspace, table)
            if target.path in targets:
                raise UsageError(
                    f'path "{sanitise(target.path)}" is used twice. Give each its own.'
                )
            if target.name in names:
                raise UsageError(f'name "{sanitise(target.name)}" is taken. Choose another.')
        except UsageError as error:
            raise UsageError(f"[[index]] number {number}: {error}") from error
        targets[target.path] = target
        names |= {target.name} - {""}
    return Config(tuple(document.get("require", ())), tuple(targets.values()))


def _validate(table: dict[str, Any], schema: _Schema) -> None:
    for key, value in table.items():
        if key not in schema:
            raise unknown("key", key, schema)
        accepts, expected = schema[key]
        if not accepts(value):
            raise UsageError(f'"{key}" must be {expected}.')


def _target(workspace: str, table: dict[str, Any]) -> Target:
    if "require" in table:
        raise UsageError('"require" is not about one index. Move it above the first [[index]].')
    _validate(table, _INDEX)
    recipe = recipe_named(table["indexer"]) if "indexer" in table else None
    if "indexer" in table and not recipe:
        raise unknown("indexer", table["indexer"], [known.name for known in RECIPES])
    if table.get("kind") == "artifact":
        for key in {"path", "inputs"} - table.keys():
            raise UsageError(f'an artifact needs "{key}": {_INDEX[key][1]}.')
        if recipe:
            raise UsageError('"indexer" builds a SCIP index. Give an artifact a "command".')
    if len("".join(table.get("command", ()))) > MAX_COMMAND_LENGTH:
        raise UsageError(f'"command" is over {MAX_COMMAND_LENGTH} characters. Put it in a script.')
    root = join("", table.get("root", ".").replace("\\", "/"))
    target = Target(
        name=table.get("name", ""),
        path=join("", table.get("path", join(root, DEFAULT_INDEX)).replace("\\", "/")),
        root=root,
        kind=table.get("kind", "scip"),
        recipe=recipe,
        command=tuple(table.get("command", ())),
        inputs=_patterns(table, "inputs"),
        exclude=_patterns(table, "exclude"),
        timeout=min(table.get("timeout", DEFAULT_TIMEOUT), 1e9),
        configured=True,
    )
    guard(workspace, target)
    return target


def _patterns(table: dict[str, Any], key: str) -> tuple[str, ...]:
    # In gitignore syntax these two spellings would silently match nothing.
    lines = tuple(line[1:] if line.startswith("./") else line for line in table.get(key, ()))
    for line in lines:
        if ".." in line.lstrip("!").split("/"):
            raise UsageError(
                f'"{key}" pattern "{sanitise(line)}" leaves root. '
                "Set root to a folder that holds all the inputs."
            )
    try:
        Patterns(lines)
    except ValueError as error:
        raise UsageError(f'"{key}": {sanitise(str(error))}. Use gitignore syntax.') from error
    return lines
