"""Builds the index of a project whose last source has gone. Indexers refuse such a project."""

import os

from scip_fresh.files.digests import digest_bytes
from scip_fresh.files.tree import Tree
from scip_fresh.inputs.sources import sources_of
from scip_fresh.inputs.stamps import Stamp, StoredScope
from scip_fresh.inputs.target import Target
from scip_fresh.inputs.target_scope import scope_of
from scip_fresh.reindex.stamping import inputs_now, make_stamp, split
from scip_fresh.scip.splice import empty_index


def build_empty(tree: Tree, target: Target, known: Stamp | None, output: str) -> Stamp | None:
    """Writes an index with no documents, if the project had sources and has none left."""
    if not known or target.kind != "scip":
        return None
    never_had_files = known.documents and not any(known.documents.values())
    if never_had_files or any(os.path.exists(tree.absolute(path)) for path in known.documents):
        return None
    patterns = StoredScope(recipe=known.scope.recipe, extensions=known.scope.extensions)
    scope = scope_of(tree, target, patterns)
    inputs = inputs_now(scope, ())
    by_recipe = target.recipe and not (target.command or target.inputs)
    if sources_of(tree, target) if by_recipe else "source" in map(scope.role, inputs):
        return None
    content = empty_index(target.recipe.name if target.recipe else "scip-fresh")
    os.makedirs(os.path.dirname(output), exist_ok=True)
    with open(output, "wb") as file:
        file.write(content)
    return make_stamp(
        target,
        scope,
        split(inputs, ()),
        index_digest=digest_bytes(content),
        tool=None,
        commit=tree.commit,
        indexer={},
    )
