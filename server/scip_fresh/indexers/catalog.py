"""Finds the recipe in each language's home. Every check imports this."""

import os
from collections.abc import Sequence
from importlib import import_module
from operator import attrgetter

from scip_fresh.indexers.recipe import Recipe


def _find_recipes() -> tuple[Recipe, ...]:
    with os.scandir(os.path.dirname(__file__)) as entries:
        names = [entry.name for entry in entries if os.path.isfile(f"{entry.path}/__init__.py")]
    homes = [import_module(f"{__package__}.{name}") for name in names]
    recipes = [home.RECIPE for home in homes if hasattr(home, "RECIPE")]
    return tuple(sorted(recipes, key=attrgetter("rank")))


RECIPES = _find_recipes()


def recipe_named(name: str) -> Recipe | None:
    """Returns the recipe for a configuration's `indexer`, or for the tool that an index records."""
    return next((recipe for recipe in RECIPES if recipe.name == name), None)


def recipe_started_by(command: Sequence[str]) -> Recipe | None:
    """Returns the recipe of the indexer that a configured command starts by its bare name."""
    return next((recipe for recipe in RECIPES if recipe.command[0] == command[0]), None)
