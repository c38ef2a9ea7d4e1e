"""Reads `scip-fresh.toml`. Each error names the key and the fix."""

import os
import re
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any, NamedTuple

from scip_fresh.files.paths import is_outside, join
from scip_fresh.files.patterns import Patterns
from scip_fresh.files.reading import read_file
from scip_fresh.host.files import relative
from scip_fresh.indexers.catalog import RECIPES, recipe_named
from scip_fresh.inputs.target import DEFAULT_TIMEOUT, Target
from scip_fresh.model.errors import UsageError
from scip_fresh.model.names import CONFIG_FILE, DEFAULT_INDEX
from scip_fresh.model.text import sanitise
from scip_fresh.workspace.config_keys import INDEX_KEYS, LONGEST_LIST, TOP_KEYS, Key
from scip_fresh.workspace.config_lines import line_of_key, line_of_syntax_error
from scip_fresh.workspace.guard import guard, inside

MAX_CONFIG_BYTES = 1 << 20
MAX_COMMAND_LENGTH = 8000


class Config(NamedTuple):
    """The configuration. A target that was given no name has the name ""."""

    require: tuple[str, ...] = ()
    targets: tuple[Target, ...] = ()


class ConfigError(UsageError):
    """The configuration is wrong."""

    def __init__(self, problem: str, line: int = 0) -> None:
        """`line` counts from 0."""
        super().__init__(f"{CONFIG_FILE}: {problem}")
        self.problem = problem
        self.line = line


class _KeyError(UsageError):
    """A fault in one key or, with no key, in a whole table."""

    def __init__(self, key: str | None, problem: object, index_number: int | None = None) -> None:
        super().__init__(str(problem))
        self.key = key
        self.index_number = index_number


def load_config(workspace: str, checks: Collection[str]) -> Config:
    """Returns the workspace's configuration. `checks` are the registered names."""
    path = os.path.join(workspace, CONFIG_FILE)
    if not os.path.lexists(path):
        return Config()
    try:
        text = read_file(path, MAX_CONFIG_BYTES).decode("utf-8-sig")
    except OSError as error:
        cause = error.strerror or "not a file"
        raise ConfigError(f"it cannot be read ({cause}). Repair or delete it.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start)
        raise ConfigError("it is not UTF-8. Save it as UTF-8.", line) from error
    return parse_config(workspace, text, checks)


def parse_config(workspace: str, text: str, checks: Collection[str]) -> Config:
    """Returns the configuration that a text gives. Raises ConfigError."""
    # With no configuration, a check is spared the 5 ms that the TOML parser takes to load.
    from scip_fresh.files.manifests import load_toml

    try:
        return _parse(workspace, load_toml(text), checks)
    except _KeyError as error:
        raise ConfigError(str(error), line_of_key(text, error.key, error.index_number)) from error
    except (ValueError, RecursionError) as error:
        problem = f"it is not valid TOML: {sanitise(str(error))}. Correct that line."
        raise ConfigError(problem, line_of_syntax_error(text, str(error))) from error


def unknown(what: str, name: str, choices: Collection[str]) -> UsageError:
    """Returns the error for a name that is not among the choices."""
    from difflib import get_close_matches  # It takes 2 ms to load, and only an error needs it.

    close = get_close_matches(name[:100], choices, n=1)
    listed = sanitise(", ".join(choices))
    fix = f'Did you mean "{sanitise(close[0])}"?' if close else f"Use one of: {listed}."
    return UsageError(f'unknown {what} "{sanitise(name, 100)}". {fix}')


def _parse(workspace: str, document: dict[str, Any], checks: Collection[str]) -> Config:
    for key in document.keys() & INDEX_KEYS.keys():
        raise _KeyError(key, f'"{key}" describes one index. Put it under an [[index]] line.')
    _validate(document, TOP_KEYS)
    for name in document.get("require", ()):
        if name not in checks:
            raise _KeyError("require", unknown("check in require:", name, checks))
    targets: dict[str, Target] = {}
    names = set(checks) - {"scip"}
    for number, table in enumerate(document.get("index", ()), 1):
        try:
            target = _target(workspace, table)
            if target.path in targets:
                raise _KeyError(
                    "path", f'path "{sanitise(target.path)}" is used twice. Give each its own.'
                )
            if target.name in names:
                raise _KeyError("name", f'name "{sanitise(target.name)}" is taken. Choose another.')
        except UsageError as error:
            faulty = error.key if isinstance(error, _KeyError) else None
            raise _KeyError(faulty, f"[[index]] number {number}: {error}", number) from error
        targets[target.path] = target
        names |= {target.name} - {""}
    return Config(tuple(document.get("require", ())), tuple(targets.values()))


def _validate(table: dict[str, Any], keys: Mapping[str, Key]) -> None:
    for key, value in table.items():
        if key not in keys:
            raise _KeyError(key, unknown("key", key, keys))
        if isinstance(value, list) and len(value) > LONGEST_LIST and key != "command":
            problem = f'"{key}" has over {LONGEST_LIST:,} entries. Cover more with each of them.'
            raise _KeyError(key, problem)
        if not keys[key].kind.accepts(value):
            raise _KeyError(key, f'"{key}" must be {keys[key].expected}.')


def _target(workspace: str, table: dict[str, Any]) -> Target:
    if "require" in table:
        raise _KeyError(
            "require", '"require" is not about one index. Move it above the first [[index]].'
        )
    _validate(table, INDEX_KEYS)
    recipe = recipe_named(table["indexer"]) if "indexer" in table else None
    if "indexer" in table and not recipe:
        known = [each.name for each in RECIPES]
        raise _KeyError("indexer", unknown("indexer", table["indexer"], known))
    if table.get("kind") == "artifact":
        for key in {"path", "inputs"} - table.keys():
            raise _KeyError("kind", f'an artifact needs "{key}": {INDEX_KEYS[key].expected}.')
        if recipe:
            raise _KeyError(
                "indexer", '"indexer" builds a SCIP index. Give an artifact a "command".'
            )
    if len("".join(table.get("command", ()))) > MAX_COMMAND_LENGTH:
        raise _KeyError(
            "command", f'"command" is over {MAX_COMMAND_LENGTH} characters. Put it in a script.'
        )
    root = join("", table.get("root", ".").replace("\\", "/"))
    target = Target(
        name=table.get("name", ""),
        path=_path(workspace, table.get("path", join(root, DEFAULT_INDEX))),
        root=root,
        kind=table.get("kind", "scip"),
        recipe=recipe,
        command=tuple(table.get("command", ())),
        inputs=_patterns(table, "inputs"),
        exclude=_patterns(table, "exclude"),
        timeout=min(table.get("timeout", DEFAULT_TIMEOUT), 1e9),
        configured=True,
    )
    for key, check in (
        ("root", partial(inside, workspace, root, "root")),
        ("path", partial(guard, workspace, target)),
    ):
        try:
            check()
        except UsageError as error:
            raise _KeyError(key, error) from error
    return target


def _path(workspace: str, spelled: str) -> str:
    """Returns a workspace path or, for a file outside the workspace, an absolute one."""
    path = spelled.replace("\\", "/")
    path = os.path.expanduser(path) if path.startswith("~/") else path
    absolute = os.path.normpath(os.path.join(workspace, path))
    near = relative(absolute, workspace)
    return absolute.replace(os.sep, "/") if is_outside(near) else near


def _patterns(table: dict[str, Any], key: str) -> tuple[str, ...]:
    # In gitignore syntax a leading `./`, or a backslash between folders, would match nothing.
    slashed = (re.sub(r"\\(?![][#! ])", "/", line) for line in table.get(key, ()))
    lines = tuple(line[1:] if line.startswith("./") else line for line in slashed)
    for line in lines:
        if ".." in line.lstrip("!").split("/"):
            raise _KeyError(
                key,
                f'"{key}" pattern "{sanitise(line)}" leaves root. '
                "Set root to a folder that holds all the inputs.",
            )
    try:
        Patterns(lines)
    except ValueError as error:
        raise _KeyError(key, f'"{key}": {sanitise(str(error))}. Use gitignore syntax.') from error
    return lines
