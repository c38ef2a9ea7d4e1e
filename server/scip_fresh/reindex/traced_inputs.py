"""Puts together the inputs of a traced run: a recipe's, a command's, or an update's."""

from collections.abc import Collection, Mapping

from scip_fresh.files.digests import ABSENT, UNPROVEN
from scip_fresh.files.paths import join, parent, upwards, with_ancestors
from scip_fresh.files.tree import Tree
from scip_fresh.inputs.comparison import Record
from scip_fresh.inputs.observed import (
    ListedFolder,
    Observed,
    SourceSet,
    UsedKeys,
    digest_keys,
    entry_at,
)
from scip_fresh.inputs.observing import Observation
from scip_fresh.inputs.scope import Scope
from scip_fresh.inputs.stamps import StoredScope
from scip_fresh.inputs.target import Target
from scip_fresh.inputs.target_scope import scope_of
from scip_fresh.reindex.stamping import split


def given_sources(target: Target, sources: list[str], digests: Mapping[str, str]) -> dict[str, str]:
    """Returns the sources that an indexer was given, by workspace path, as they were before."""
    paths = (join(target.root, source) for source in sources)
    return {path: digests.get(path, UNPROVEN) for path in paths}


def inputs_of_recipe(
    tree: Tree,
    target: Target,
    observation: Observation,
    sources: Mapping[str, str],
    documents: Collection[str],
) -> tuple[Scope, Record]:
    """Returns what the run saw, and the sources that it was given. No pattern adds to them."""
    assert target.recipe
    scope = scope_of(tree, target, StoredScope(recipe=target.recipe.name, traced=True))
    digests = dict.fromkeys(documents, UNPROVEN) | {**sources, **observation.digests}
    unread = (path for path in scope.candidates() if path not in digests)
    markers = (path for path in unread if scope.role(path) == "config")
    entries = {path: entry for path in markers if (entry := entry_at(tree.absolute(path)))}
    given = SourceSet(
        undocumented=tuple(sorted(path for path in sources if path not in documents)),
        guests=tuple(sorted(path for path in documents if path not in sources)),
        exclude=target.exclude,
    )
    seen = observation.observed
    observed = seen.model_copy(update={"entries": entries | seen.entries, "sources": given})
    return scope, split(digests, documents)._replace(observed=observed)


def inputs_of_command(scope: Scope, record: Record, observation: Observation) -> Record:
    """Adds what an indexer saw to a command's inputs. One that a pattern matches counts whole."""
    tree, (digests, seen) = scope.tree, observation
    # What the command made for the indexer and then cleared away proves nothing by being absent.
    unlisted = {*digests, *filter(seen.entries.get, seen.entries)} - tree.listing.files
    gone = {path for path in unlisted if not entry_at(tree.absolute(path))}
    listings = [
        each._replace(names=tuple(n for n in each.names if join(each.folder, n) not in gone))
        for each in seen.listings
        if each.folder not in gone
    ]
    update = {
        "entries": {path: entry for path, entry in seen.entries.items() if path not in gone},
        "listings": tuple(listings),
        "manifests": {p: used for p, used in seen.manifests.items() if p not in record.others},
    }
    read = {path: digest for path, digest in digests.items() if path not in gone}
    merged = split({**record.documents, **record.others, **read}, record.documents)
    return merged._replace(observed=seen.model_copy(update=update))


def after_update(
    tree: Tree, old: Record, changed: Mapping[str, str], new: Observation
) -> Observation:
    """Returns a full run's inputs, brought up to date with what an update saw.

    `changed` has the digests of the sources that the update took in, as they were before it.
    Whatever else the update saw otherwise than the full run is unproven, since no document was
    made again for its sake.
    """
    assert old.observed
    before = {**old.documents, **old.others, **changed}
    digests = {path: digest for path, digest in before.items() if digest != ABSENT}
    manifests = dict(old.observed.manifests)
    for path, digest in new.digests.items():
        was, now = manifests.pop(path, None), new.observed.manifests.get(path)
        content = tree.read(path) if was or now else None
        same_keys = was is not None and digest_keys(path, content, was.keys) == was.digest
        digests[path] = digest if same_keys or before.get(path, digest) == digest else UNPROVEN
        only_keys = now and (same_keys or path not in before)
        if now and only_keys and digest_keys(path, content, now.keys) == now.digest:
            keys = tuple(sorted({*now.keys, *(was.keys if was else ())}))
            manifests[path] = UsedKeys(keys, digest_keys(path, content, keys) or UNPROVEN)
    moved = {path for path in changed if not (old.digest(path) and changed[path])}
    affected = with_ancestors(moved)
    entries = new.observed.entries | {
        path: entry_at(tree.absolute(path)) if path in affected else entry
        for path, entry in old.observed.entries.items()
    }
    listings = _relisted(old.observed, new.observed, {p: bool(changed[p]) for p in moved})
    update = {"entries": entries, "manifests": manifests, "listings": listings}
    return Observation(digests, old.observed.model_copy(update=update))


def _relisted(old: Observed, new: Observed, moved: Mapping[str, bool]) -> tuple[ListedFolder, ...]:
    """Returns the listings with each of these sources now present, or now absent."""
    names = {listing[:3]: set(listing.names) for listing in (*new.listings, *old.listings)}
    for path, is_present in moved.items():
        folders = set(upwards(parent(path)))
        for folder, endings, deep in [key for key in names if key[0] in folders]:
            steps = path[len(folder) :].lstrip("/").split("/")
            if not path.endswith(endings) or (len(steps) > 1 and not deep):
                continue
            if not is_present:
                names[folder, endings, deep].discard(steps[0] if len(steps) == 1 else "")
                continue
            # A subfolder that was there before has a listing of its own, or was passed over.
            is_new = steps[0] not in names[folder, endings, deep]
            for step in steps if is_new else ():
                names.setdefault((folder, endings, deep), set()).add(step)
                folder = join(folder, step)
    return tuple(ListedFolder(*key, tuple(sorted(entries))) for key, entries in names.items())
