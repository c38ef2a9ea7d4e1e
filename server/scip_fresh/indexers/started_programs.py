"""Finds the programs that a run would start, and which of them the repository supplies.

Nothing is run to find out, since the answer decides whether anything may be.
"""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from scip_fresh.files.paths import upwards
from scip_fresh.files.reading import content_of, names_in
from scip_fresh.files.supplied import Repository
from scip_fresh.host.files import links_on_the_way
from scip_fresh.host.programs import node_script, which
from scip_fresh.indexers.programs import local_folders, locate
from scip_fresh.indexers.recipe import NODE_BIN, Recipe

_INTERPRETER = re.compile(
    r"(?:(?:ba|da|z|k|fi|pw)?sh|powershell|node|tsx|ts-node|deno|bun|uv|py|python[\d.]*|ruby|perl"
    r"|php|java|make)(?:\.exe)?",
    re.IGNORECASE,
)
_SCRIPT = re.compile(r".*\.(?:sh|bash|ps1|py|[cm]?[jt]s|rb|pl|php|jar|mk)", re.IGNORECASE)
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_WRAPPERS = {"scip-java": ("gradlew", "gradlew.bat", "mvnw", "mvnw.cmd")}
# These settings of npm choose what npx downloads, or how it starts that.
_STEERS_NPX = re.compile(rb"registry|proxy|shell|options|config|cache|prefix|call|\bca", re.I)


def supplied_programs(
    recipe: Recipe | None, command: Sequence[str], workspace: str, root: str
) -> dict[str, str]:
    """Returns a fingerprint of each program that the repository supplies to a run."""
    if not (command or recipe):
        return {}
    repository, cwd = Repository(workspace), os.path.join(workspace, root)
    # An indexer starts other programs by name, so all that the repository puts on PATH counts.
    on_path = [os.path.join(cwd, entry) for entry in os.get_exec_path()]
    if command:
        local = local_folders(workspace, root, NODE_BIN)
        files = [*filter(None, [locate(command[0], cwd, local)]), *named_programs(command, cwd)]
    elif recipe:
        files = list(_of_recipe(recipe, workspace, root))
        if recipe.npx_version and not _locate_indexer(recipe, workspace, root):
            on_path += local_folders(workspace, root, NODE_BIN)  # npx looks there first.
    return _supplied(repository, files, on_path)


def without_supplied_folders(env: dict[str, str], workspace: str) -> dict[str, str]:
    """Takes off PATH what a recipe has added, if the repository supplies a program there.

    Approval covers only the user's own PATH, since it comes before any planning.
    """
    own, repository = os.get_exec_path(), Repository(workspace)
    entries = os.get_exec_path(env)
    kept = [entry for entry in entries if entry in own or not _supplied(repository, [], [entry])]
    return env if kept == entries else env | {"PATH": os.pathsep.join(kept)}


def _supplied(repository: Repository, programs: list[str], on_path: list[str]) -> dict[str, str]:
    files = list(programs)
    for folder in on_path:
        if any(map(repository.holds, (*links_on_the_way(folder), os.path.realpath(folder)))):
            files += filter(None, (which(name, [folder]) for name in names_in(folder)))
    files += [script for file in files if (script := node_script(file))]
    return repository.supplied(files, {home for file in files for home in _installations(file)})


def named_programs(command: Sequence[str], cwd: str) -> list[str]:
    """Returns the programs and scripts that a command names by their paths, or hands to make."""
    words = [word for argument in command for word in _words(argument, cwd)]
    found, interpreting = [], False
    for before, word in pairwise(["", *words]):
        path = os.path.join(cwd, word)
        follows = _INTERPRETER.fullmatch(os.path.basename(before))
        interpreting = interpreting or bool(follows)
        is_script = follows or (interpreting and _SCRIPT.fullmatch(word))
        if os.path.isfile(path) and (is_script or (os.path.dirname(word) and which(word, [cwd]))):
            found.append(os.path.abspath(path))
            interpreting = False  # What follows a script is its arguments.
        elif word == "make":
            found += filter(os.path.isfile, (os.path.join(cwd, name) for name in _MAKEFILES))
    return found


def _words(argument: str, cwd: str) -> list[str]:
    """An argument may be a whole line for a shell, as after `sh -c`."""
    if " " in argument and not os.path.exists(os.path.join(cwd, argument)):
        with suppress(ValueError):
            lexer = shlex.shlex(argument, posix=True, punctuation_chars=True)
            lexer.whitespace_split = True
            return list(lexer)
    return [argument]


def _of_recipe(recipe: Recipe, workspace: str, root: str) -> Iterator[str]:
    cwd = os.path.join(workspace, root)
    yield from filter(os.path.isfile, (f"{cwd}/{name}" for name in _WRAPPERS.get(recipe.name, ())))
    if program := _locate_indexer(recipe, workspace, root):
        yield program
    elif recipe.npx_version:
        for folder in upwards(root):
            settings = os.path.join(workspace, folder, ".npmrc")
            if _STEERS_NPX.search(content_of(settings) or b""):
                yield settings
            # npx prefers a package of this name to a download.
            manifest = Path(workspace, folder, "node_modules", recipe.package, "package.json")
            yield from [str(manifest)] if manifest.is_file() else []


def _locate_indexer(recipe: Recipe, workspace: str, root: str) -> str | None:
    local = local_folders(workspace, root, recipe.local_bin)
    return locate(recipe.command[0], os.path.join(workspace, root), local)


def _installations(program: str) -> Iterator[str]:
    """Yields the folders of packages that hold a program, from which it loads more code."""
    for spelling in {program, os.path.realpath(program)}:
        for folder in Path(spelling).parents:
            is_composers = folder.name == "vendor" and (folder / "autoload.php").is_file()
            if folder.name == "node_modules" or is_composers or (folder / "pyvenv.cfg").is_file():
                yield str(folder)
