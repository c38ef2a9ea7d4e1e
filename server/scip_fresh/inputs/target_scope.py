"""Turns an index's configuration, recipe and documents into its scope."""

import posixpath
from collections import Counter
from collections.abc import Collection
from itertools import islice

from scip_fresh.files.paths import is_outside, parent, upwards
from scip_fresh.files.patterns import Patterns
from scip_fresh.files.tree import Tree
from scip_fresh.indexers.catalog import RECIPES, recipe_named
from scip_fresh.indexers.recipe import Recipe
from scip_fresh.inputs.roles import Roles
from scip_fresh.inputs.scope import Scope, with_linked_sources
from scip_fresh.inputs.stamps import StoredScope
from scip_fresh.inputs.target import ANY_CONFIG, ANY_SOURCE, Target


def scope_of(tree: Tree, target: Target, stored: StoredScope, *, links: bool = True) -> Scope:
    """Returns the scope that the configuration and the recipe give an index."""
    recipe = recipe_named(stored.recipe) if stored.recipe else None
    skipped: tuple[str, ...] = ()
    if target.inputs:
        wanted, config = target.inputs, ANY_CONFIG
    elif recipe:
        config, skipped = recipe.config, recipe.exclude
        wanted = (stored.extensions or recipe.sources) + config
    elif stored.extensions:
        wanted, config = stored.extensions, ()
    else:
        wanted, config = ANY_SOURCE + ANY_CONFIG, ANY_CONFIG
    bases = (target.root, *stored.folders)
    roles = Roles(
        output=target.path,
        bases=bases,
        wanted=Patterns(wanted),
        config=Patterns(config),
        skipped=Patterns(skipped),
        excluded=Patterns(target.exclude),
        named=frozenset((*stored.environments, *stored.files, *target.named_inputs())),
        above=frozenset(f for base in bases for f in islice(upwards(base, tree.top), 1, None)),
        beside=frozenset(stored.beside),
    )
    return Scope(tree, with_linked_sources(tree, roles) if links else roles, stored)


def pattern_scope(recipe: Recipe | None, documents: Collection[str]) -> StoredScope:
    """Returns the patterns of an index: its recipe's, else its documents' extensions."""
    if recipe:
        return StoredScope(recipe=recipe.name)
    kin = recipe_of_language(documents)
    extensions = {_pattern_for(path) for path in documents}
    return StoredScope(recipe=kin.name if kin else None, extensions=tuple(sorted(extensions)))


def find_scope(
    tree: Tree, target: Target, recipe: Recipe | None, documents: Collection[str]
) -> StoredScope:
    """Finds where an index's inputs lie, to be recorded in its stamp."""
    # A check needs none of the parsers that this imports, and they take 5 ms to load.
    from scip_fresh.indexers.dependencies import InputFinder

    files = tree.listing.files
    ignored = {parent(path) for path in documents if path not in files and not is_outside(path)}
    stored = pattern_scope(recipe, documents).model_copy(update={"beside": tuple(sorted(ignored))})
    if not (stored.recipe and (known := recipe_named(stored.recipe))):
        return stored
    finder = InputFinder(known, tree.workspace, tree.top, target.root, files)
    finder.run()
    awaited = {path for path in finder.awaited if not is_outside(path)}
    named = finder.files | awaited.difference(tree.listing.ignores.kept(awaited))
    found = {"files": named, "folders": finder.folders, "environments": finder.environments}
    return stored.model_copy(update={key: tuple(sorted(paths)) for key, paths in found.items()})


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
