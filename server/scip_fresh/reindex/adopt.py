"""Stamps an index that someone else built, on the user's word."""

from collections.abc import Mapping
from typing import NamedTuple

from scip_fresh.files.digests import ABSENT, UNREADABLE
from scip_fresh.files.git import Unavailable
from scip_fresh.files.paths import is_outside
from scip_fresh.files.tree import Tree
from scip_fresh.indexers.catalog import recipe_named
from scip_fresh.inputs.commits import contents, files_at, record_at
from scip_fresh.inputs.comparison import Record
from scip_fresh.inputs.scope import Scope
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.inputs.target import Target
from scip_fresh.inputs.target_scope import find_scope, scope_of
from scip_fresh.model.errors import StampRefusedError, UsageError
from scip_fresh.model.text import count, sanitise, some_of
from scip_fresh.reindex.stamping import inputs_now, make_stamp, split
from scip_fresh.scip.audit.running import document_paths, in_no_checkout, mismatch
from scip_fresh.scip.reader import IndexFile, UnreadableIndexError
from scip_fresh.scip.saved_contents import save_contents


class Adoption(NamedTuple):
    """A stamp, and how many of its source files have no document."""

    stamp: Stamp
    undocumented: int


def adopt(tree: Tree, target: Target, revision: str | None, *, force: bool) -> Adoption:
    """Returns a stamp for the files as they are, or as `revision` has them."""
    shown = sanitise(target.path)
    commit = _resolve(tree, revision) if revision is not None else None
    digest = tree.digests.of(target.path)
    if digest in (ABSENT, UNREADABLE):
        state = "does not exist" if digest == ABSENT else "cannot be read"
        raise StampRefusedError(f"{shown} {state}. Put it there first.", "reindex")
    try:
        index = IndexFile(tree.absolute(target.path)) if target.kind == "scip" else None
        documents = document_paths(index, target.root) if index else {}
        if index and not documents:
            raise UnreadableIndexError("it has no documents")
        recipe = (recipe_named(index.tool.name) or target.recipe) if index else None
        scope = scope_of(tree, target, find_scope(tree, target, recipe, documents))
        record = split(inputs_now(scope, documents), documents)
        earlier: Mapping[str, bytes | None] = {}
        if commit:
            record, earlier = _as_of(scope, commit, record)
        # Cleaning generated documents away says nothing about an index that was built elsewhere.
        generated = dict.fromkeys(in_no_checkout(tree, documents), ABSENT)
        record = record._replace(alternates={**record.alternates, **generated})
        if index and force:
            index.validate()
        elif index:
            _audit(tree, index, documents, record, earlier, shown, revision)
    except UnreadableIndexError as error:
        raise StampRefusedError(
            f"{shown} is not a usable SCIP index: {error}.", "reindex"
        ) from error
    if index:
        save_contents(tree.workspace, digest, index.contents)
    stamp = make_stamp(
        target,
        scope,
        record,
        index_digest=digest,
        tool=index.tool if index else None,
        commit=commit or tree.commit,
        indexer=None,
    )
    return Adoption(stamp, stamp.sources - len(record.documents) if index else 0)


def _resolve(tree: Tree, revision: str) -> str:
    commit = tree.git.resolve(revision)
    if isinstance(commit, Unavailable):
        raise UsageError(
            f'--commit "{sanitise(revision)}" is not a commit here (git says: {commit.reason}). '
            "Check the spelling, or fetch it."
        )
    return commit


def _as_of(scope: Scope, commit: str, now: Record) -> tuple[Record, dict[str, bytes | None]]:
    """Returns the commit's inputs, and its text for each document that is otherwise on disk."""
    tree = scope.tree
    blobs = files_at(tree, commit)
    if isinstance(blobs, Unavailable):
        raise UsageError(f"The commit's files cannot be listed: {blobs.reason}. Fetch it in full.")
    then = record_at(scope, blobs, now.documents.__contains__, run_filters=True)
    documents, others = dict(then.documents), dict(then.others)
    # No commit knows the ignored inputs, so for them the user's word covers the disk.
    for recorded, current in ((documents, now.documents), (others, now.others)):
        for path, digest in current.items():
            if path not in blobs and (is_outside(path) or path not in tree.listing.files):
                recorded[path] = digest
    earlier: dict[str, bytes | None] = {p: None for p in now.documents if p not in documents}
    documents |= dict.fromkeys(earlier, ABSENT)
    differing = [p for p in then.documents if documents[p] != now.documents[p]]
    texts = contents(blobs, differing, run_filters=True)
    earlier |= {p: text for p, text in texts if text and not blobs[p].is_link}
    return Record(documents, others, then.alternates), earlier


def _audit(
    tree: Tree,
    index: IndexFile,
    documents: Mapping[str, str],
    record: Record,
    earlier: Mapping[str, bytes | None],
    shown: str,
    revision: str | None,
) -> None:
    disproved = []
    for path, document in documents.items():
        if path in earlier:
            content = earlier[path]
        elif record.documents[path] == tree.digests.of(path):
            content = tree.read(path)
        else:
            continue  # Its text cannot be had, so nothing is disproved.
        may_be_absent = record.alternates.get(path) == ABSENT
        if (content is not None or not may_be_absent) and mismatch(index, document, content):
            disproved.append(path)
    if disproved:
        origin = f"commit {sanitise(revision)}" if revision else "the files as they are now"
        raise StampRefusedError(
            f"{shown} was not built from {origin}: it does not fit "
            f"{count(len(disproved), 'file')} ({some_of(sorted(disproved), 5)}).",
            "reindex",
            "stamp_commit",
            "stamp_anyway",
        )
