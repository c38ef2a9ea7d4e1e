"""Turns an index's configuration, recipe and documents into its scope."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Collection
from itertools import islice
from typing import TYPE_CHECKING

from scip_fresh.files.paths import is_outside, parent, upwards, within
from scip_fresh.files.patterns import Patterns
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import relative
from scip_fresh.indexers.catalog import RECIPES, recipe_named
from scip_fresh.indexers.recipe import Recipe
from scip_fresh.inputs.roles import Roles
from scip_fresh.inputs.scope import Scope, with_linked_sources
from scip_fresh.inputs.sources import nested_projects, own_files
from scip_fresh.inputs.stamps import StoredScope
from scip_fresh.inputs.target import ANY_CONFIG, ANY_SOURCE, Target

if TYPE_CHECKING:
    from scip_fresh.indexers.build_report import BuildReport


def scope_of(tree: Tree, target: Target, stored: StoredScope, *, links: bool = True) -> Scope:
    """Returns the scope that the configuration and the recipe give an index."""
    wanted, config, is_skipped = _patterns_of(target, stored)
    bases = tuple(dict.fromkeys((target.root, *stored.folders)))
    # Where the whole workspace counts, so do the projects in it.
    nested = () if target.inputs or "" in stored.folders else stored.nested
    inherited = {above for base in bases for above in islice(upwards(base, tree.top), 1, None)}
    named = *stored.environments, *stored.files, *target.named_inputs()
    roles = Roles(
        output=target.path,
        bases=bases,
        wanted=Patterns(wanted),
        config=Patterns(config),
        is_skipped=is_skipped,
        excluded=Patterns(target.exclude),
        named=frozenset(() if stored.traced else named),
        above=frozenset(() if stored.traced else inherited),
        beside=frozenset(stored.beside),
        nested=frozenset(parent(path) for path in nested if os.path.isfile(tree.absolute(path))),
    )
    return Scope(
        tree, with_linked_sources(tree, roles) if links and not stored.traced else roles, stored
    )


def _patterns_of(
    target: Target, stored: StoredScope
) -> tuple[tuple[str, ...], tuple[str, ...], Callable[[str], bool]]:
    """Returns what is wanted, which of that is configuration, and a test for what is left out."""
    recipe = recipe_named(stored.recipe) if stored.recipe else None
    nothing = Patterns(()).matches
    if stored.traced and recipe:
        is_own = own_files(target, recipe.sources + recipe.markers)
        return recipe.sources + recipe.markers, recipe.markers, lambda path: not is_own(path)
    if target.inputs:
        return target.inputs, ANY_CONFIG, nothing
    if not recipe:
        if stored.extensions:
            return stored.extensions, (), nothing
        return ANY_SOURCE + ANY_CONFIG, ANY_CONFIG, nothing
    own = (stored.extensions or recipe.sources) + recipe.config
    is_excluded, is_own = Patterns(recipe.exclude).matches, Patterns(own).matches

    def is_skipped(path: str) -> bool:
        # Data in a hidden place, such as .vscode/settings.json, is a tool's and is not imported.
        return is_excluded(path) or ("/." in f"/{path}" and not is_own(path))

    return own + stored.imported, recipe.config + stored.imported, is_skipped


def pattern_scope(recipe: Recipe | None, documents: Collection[str]) -> StoredScope:
    """Returns the patterns of an index: its recipe's, else its documents' extensions."""
    if recipe:
        return StoredScope(recipe=recipe.name)
    kin = recipe_of_language(documents)
    extensions = {_pattern_for(path) for path in documents}
    return StoredScope(recipe=kin.name if kin else None, extensions=tuple(sorted(extensions)))


def find_scope(
    tree: Tree,
    target: Target,
    recipe: Recipe | None,
    documents: Collection[str],
    traced: bool = False,
    build_report: "BuildReport | None" = None,
) -> StoredScope:
    """Finds where an index's inputs lie, apart from those that a trace will show."""
    files = tree.listing.files
    stored = pattern_scope(recipe, documents)
    ignored = {parent(path) for path in documents if path not in files and not is_outside(path)}
    found = {"files": _named_by_command(tree, target), "beside": set() if traced else ignored}
    known = recipe_named(stored.recipe) if stored.recipe else None
    known = known if not traced and reads_like_its_recipe(target, stored) else None
    beyond = _beyond_patterns(tree, target, known, build_report) if known else {}
    for key, paths in beyond.items():
        found[key] = found.get(key, set()) | paths
    stored = stored.model_copy(update={key: tuple(sorted(paths)) for key, paths in found.items()})
    is_reported = build_report and build_report.is_complete
    if (
        known
        and not target.inputs
        and (known.traced or (known.has_build_report and not is_reported))
    ):
        return coarse_scope(stored, known)
    return stored


def reads_like_its_recipe(target: Target, stored: StoredScope) -> bool:
    """Returns False for a command whose tool we do not know, of which nothing says that."""
    return not (target.command and stored.extensions)


def coarse_scope(stored: StoredScope, recipe: Recipe) -> StoredScope:
    """Only the tools know what an import means, so any file in their language may count."""
    folders = ("", *filter(is_outside, stored.folders))
    return stored.model_copy(update={"folders": folders, "imported": recipe.imported})


def _beyond_patterns(
    tree: Tree, target: Target, recipe: Recipe, build_report: "BuildReport | None"
) -> dict[str, set[str]]:
    """Returns what the project's home and its build tool add to the fields of a stored scope."""
    # A check needs none of the parsers that this imports, and they take 5 ms to load.
    from scip_fresh.indexers.input_finder import InputFinder

    nested = nested_projects(tree, recipe)
    finder = InputFinder(
        recipe, tree.workspace, tree.top, target.root, tree.listing.files, {*map(parent, nested)}
    )
    found: dict[str, set[str]] = {}
    if build_report:
        for folder in sorted(build_report.trees):
            finder.depend("", folder)
        finder.files.update(finder.resolve("", path) for path in build_report.files)
        found["beside"] = {finder.resolve("", folder) for folder in build_report.folders}
    finder.run()
    awaited = {path for path in finder.awaited if not is_outside(path)}
    bases = target.root, *finder.folders
    return found | {
        "files": finder.files | awaited.difference(tree.listing.ignores.kept(awaited)),
        "folders": finder.folders,
        "environments": finder.environments,
        "nested": {path for path in nested if any(within(base, parent(path)) for base in bases)},
    }


def _named_by_command(tree: Tree, target: Target) -> set[str]:
    """Returns the workspace's files that a command names, such as the script that it runs."""
    words = {word for part in target.command for word in (part, *re.split(r"[\s=;&|\"']+", part))}
    paths = {
        relative(os.path.join(tree.absolute(target.root), word), tree.workspace)
        for word in words
        if word and os.path.isfile(os.path.join(tree.absolute(target.root), word))
    }
    return {path for path in paths if not is_outside(path)} - {target.path}


def recipe_of_language(documents: Collection[str]) -> Recipe | None:
    """Returns the recipe for the language that most of these files are in."""
    for pattern, _ in Counter(map(_pattern_for, documents)).most_common(1):
        sample = pattern.replace("*", "name")
        return next((r for r in RECIPES if Patterns(r.sources).matches(sample)), None)
    return None


def _pattern_for(path: str) -> str:
    name = posixpath.basename(path)
    stem, extension = posixpath.splitext(name)
    literal = "".join(c if c.isalnum() or c in "._-+" else f"\\{c}" for c in extension or stem)
    return f"*{literal}" if extension else literal
