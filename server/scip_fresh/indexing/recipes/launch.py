"""Plans the process that builds an index. It starts no indexer and writes nothing."""

import os
import shutil
from collections.abc import Collection, Sequence
from typing import NamedTuple

from scip_fresh.indexing.recipes.catalog import NODE_BIN, Recipe
from scip_fresh.indexing.recipes.programs import find_program, local_folders
from scip_fresh.indexing.recipes.site import Site, Variant
from scip_fresh.indexing.recipes.variants import VARIANTS
from scip_fresh.model.errors import BuildError
from scip_fresh.model.text import sanitise


class Launch(NamedTuple):
    """A process to run in the project's folder, with no shell."""

    argv: list[str]
    # The whole environment.
    env: dict[str, str]
    # Absolute paths whose digests identify the indexer.
    identity: tuple[str, ...]
    # The absolute path that the indexer writes, if it cannot be told where to.
    writes: str | None
    # Absolute paths in the scratch folder, and the text to write to each before running.
    scratch_files: dict[str, str]
    # To be said before running.
    notices: tuple[str, ...]


def plan_recipe(
    recipe: Recipe, workspace: str, root: str, files: Collection[str], output: str, scratch: str
) -> Launch:
    """Plans a run of a built-in indexer. Raises BuildError if something must be installed."""
    start, identity, notices = _find_indexer(recipe, workspace, root)
    site = Site(recipe, workspace, root, files, scratch, start[0])
    variant = VARIANTS[recipe.language](site) if recipe.language in VARIANTS else Variant()
    return Launch(
        argv=[*start, *_with_output(recipe.command[1:], output), *variant.arguments],
        env={**os.environ, **variant.env},
        identity=(*identity, *variant.identity),
        writes=site.path(recipe.writes) if recipe.writes else None,
        scratch_files=dict(variant.scratch_files),
        notices=(*notices, *variant.notices),
    )


def plan_command(command: Sequence[str], workspace: str, root: str, output: str) -> Launch:
    """Plans a run of a configured command. Raises BuildError if its program cannot be found."""
    name = command[0]
    cwd = os.path.join(workspace, root)
    program = find_program(name, cwd, local_folders(workspace, root, NODE_BIN))
    if program is None:
        where = f"in {sanitise(cwd)}" if os.path.dirname(name) else f"in {NODE_BIN} or on PATH"
        raise BuildError(
            f"Found no executable {sanitise(name)} {where}."
            " Install it, or correct `command` in scip-fresh.toml."
        )
    argv = [program.path, *_with_output(command[1:], output)]
    return Launch(argv, dict(os.environ), program.identity, None, {}, ())


def _find_indexer(
    recipe: Recipe, workspace: str, root: str
) -> tuple[list[str], tuple[str, ...], tuple[str, ...]]:
    """Returns how the command starts, the indexer's identity, and what to say about it."""
    name = recipe.command[0]
    if recipe.npx_version and not shutil.which("node"):
        raise BuildError(
            f"{name} needs Node.js, which is not on PATH. Install Node.js 20 or later from"
            f" https://nodejs.org, then run: {recipe.install}"
        )
    folders = local_folders(workspace, root, recipe.local_bin)
    if program := find_program(name, os.path.join(workspace, root), folders, recipe.package):
        return [program.path], program.identity, ()
    if recipe.npx_version and (npx := shutil.which("npx")):
        pinned = f"{recipe.package}@{recipe.npx_version}"
        notice = f"{name} is not installed, so {pinned} runs through npx, which may download it."
        return [os.path.abspath(npx), "--yes", pinned], (), (notice,)
    raise BuildError(f"Found no {name} on PATH. To install {recipe.name}: {recipe.install}")


def _with_output(arguments: Sequence[str], output: str) -> list[str]:
    return [argument.replace("{output}", output) for argument in arguments]
