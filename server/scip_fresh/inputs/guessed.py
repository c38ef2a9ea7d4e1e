"""Widens a stamp whose inputs were guessed from the imports, as the first release did.

Such a guess can miss a file. The coarse rule of an adopted index does not, so what that rule takes
in beyond the record is held against the stamp's commit.
"""

from scip_fresh.files.git import Unavailable
from scip_fresh.files.tree import Tree
from scip_fresh.indexers.catalog import recipe_named
from scip_fresh.inputs.commits import files_at, record_at
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.inputs.target import Target
from scip_fresh.inputs.target_scope import coarse_scope, reads_like_its_recipe, scope_of


def with_coarse_inputs(tree: Tree, target: Target, stamp: Stamp) -> Stamp:
    """Returns the stamp as it is, unless its inputs were guessed and its commit can be read."""
    stored, recipe = stamp.scope, recipe_named(stamp.scope.recipe or "")
    is_untraced = recipe and recipe.traced and not stamp.observed and stamp.documents
    if not (recipe and is_untraced and reads_like_its_recipe(target, stored)) or target.inputs:
        return stamp
    coarse = coarse_scope(stored, recipe)
    is_coarse = "" in (target.root, *stored.folders) and stored.imported == coarse.imported
    blobs = files_at(tree, stamp.commit) if stamp.commit and not is_coarse else None
    if blobs is None or isinstance(blobs, Unavailable):
        return stamp
    # A recorded file keeps its digest, and one that the record shows to have been absent stays so.
    guessed = scope_of(tree, target, stored, links=False).role
    recorded = stamp.documents.keys() | stamp.others.keys()
    beyond = {p: blob for p, blob in blobs.items() if not (p in recorded or guessed(p))}
    then = record_at(scope_of(tree, target, coarse, links=False), beyond, lambda path: False)
    return stamp.model_copy(
        update={
            "scope": coarse,
            "others": {**then.others, **stamp.others},
            "alternates": {**then.alternates, **stamp.alternates},
        }
    )
