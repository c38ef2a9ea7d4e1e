"""Plans the process that builds an index. It starts no indexer and writes nothing."""

import os
from collections.abc import Collection, Sequence

from scip_fresh.host.programs import which
from scip_fresh.indexers.catalog import recipe_started_by
from scip_fresh.indexers.choices import PYTHON, Choices
from scip_fresh.indexers.job import Job, Launch
from scip_fresh.indexers.programs import Program, find_program, local_folders
from scip_fresh.indexers.recipe import NODE_BIN, Recipe
from scip_fresh.indexers.trace import Trace
from scip_fresh.model.errors import BuildError
from scip_fresh.model.text import sanitise

# Windows would look in the project's folder first for each program that an indexer starts.
_NOT_FROM_THE_PROJECT = {"NoDefaultCurrentDirectoryInExePath": "1"} if os.name == "nt" else {}


def plan_recipe(
    recipe: Recipe,
    workspace: str,
    root: str,
    *,
    files: Collection[str],
    sources: list[str],
    output: str,
    scratch: str,
    seen: Trace,
    choices: Choices | None = None,
    exclude: tuple[str, ...] = (),
) -> Launch:
    """Plans a run of a built-in indexer. Raises BuildError if something must be installed."""
    program, arguments, notices = find_indexer(recipe, workspace, root)
    choices = choices or Choices(workspace, root)
    choices.record(*recipe.variables)
    job = Job(
        recipe, workspace, root, files, sources, scratch, output, program, seen, choices, exclude
    )
    stock = Launch(
        argv=[program.path, *arguments, *_with_output(recipe.command[1:], output)],
        env=dict(os.environ) | _NOT_FROM_THE_PROJECT,
        identity=program.identity,
        writes=job.path(recipe.writes) if recipe.writes else None,
        notices=notices,
    )
    home = recipe.part("launch")
    planned: Launch = home.plan(job, stock) if home else stock
    return planned


def plan_command(
    command: Sequence[str], workspace: str, root: str, output: str, choices: Choices | None = None
) -> Launch:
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
    env = dict(os.environ)
    if choices and (recipe := recipe_started_by(command)):
        choices.record(*recipe.variables)
        if recipe.asks_python:
            choices.record(PYTHON)
            env |= choices.interpreters.path_variable()
    return Launch(argv, env, program.identity)


def find_indexer(
    recipe: Recipe, workspace: str, root: str
) -> tuple[Program, list[str], tuple[str, ...]]:
    """Returns the program that starts a recipe's indexer, its first arguments, and any notice."""
    name = recipe.command[0]
    if recipe.npx_version and not which("node"):
        raise BuildError(
            f"{name} needs Node.js, which is not on PATH. Install Node.js 20 or later from"
            f" https://nodejs.org, then run: {recipe.install}"
        )
    folders = local_folders(workspace, root, recipe.local_bin)
    if program := find_program(name, os.path.join(workspace, root), folders, recipe.package):
        return program, [], ()
    if recipe.npx_version and (npx := which("npx")):
        pinned = f"{recipe.package}@{recipe.npx_version}"
        notice = f"{name} is not installed, so {pinned} runs through npx, which may download it."
        return Program(npx, ()), ["--yes", pinned], (notice,)
    raise BuildError(f"Found no {name} on PATH. To install {recipe.name}: {recipe.install}")


def _with_output(arguments: Sequence[str], output: str) -> list[str]:
    return [argument.replace("{output}", output) for argument in arguments]
