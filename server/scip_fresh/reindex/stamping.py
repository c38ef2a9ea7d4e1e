"""Makes the stamp for a set of inputs."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from itertools import chain

from scip_fresh.files.digests import ABSENT, UNPROVEN, UNREADABLE, digest_set
from scip_fresh.files.paths import parent, within
from scip_fresh.files.tree import Tree
from scip_fresh.inputs.comparison import Record
from scip_fresh.inputs.roles import lies_in
from scip_fresh.inputs.scope import Scope
from scip_fresh.inputs.sources import own_files
from scip_fresh.inputs.stamps import Stamp, tool_path
from scip_fresh.inputs.target import Target
from scip_fresh.model.coverage import Cause, Gap
from scip_fresh.model.errors import UsageError
from scip_fresh.model.names import CONFIG_FILE
from scip_fresh.model.text import sanitise
from scip_fresh.reindex.gaps import with_unexplained
from scip_fresh.scip.reader import Tool


def inputs_now(scope: Scope, documents: Collection[str]) -> dict[str, str]:
    """Returns the digest of every input. Only a document is listed when it is absent."""
    found = {path: scope.digest(path) for path in documents}
    for path in scope.candidates():
        if path not in found and scope.includes(path) and (digest := scope.digest(path)):
            found[path] = digest
    return found


def split(inputs: dict[str, str], documents: Collection[str]) -> Record:
    """Sorts digests into a record. Content that could not be read is not proven."""
    record: tuple[dict[str, str], dict[str, str]] = ({}, {})
    for path in sorted(inputs):
        digest = inputs[path]
        record[path not in documents][path] = UNPROVEN if digest == UNREADABLE else digest
    return Record(*record, alternates={})


def identify(tree: Tree, files: Iterable[str]) -> dict[str, str]:
    """Returns the digests of an indexer's files."""
    paths = [tool_path(tree.workspace, file) for file in files]
    tree.digests.forget(paths)
    digests = {path: tree.digests.of(path) for path in paths}
    return {path: digest for path, digest in digests.items() if digest not in (ABSENT, UNREADABLE)}


def make_stamp(
    target: Target,
    scope: Scope,
    record: Record,
    *,
    index_digest: str,
    tool: Tool | None,
    commit: str | None,
    indexer: dict[str, str] | None,
    gaps: Collection[Gap] = (),
    missing: Cause = "not_built",
    caveat: str = "",
) -> Stamp:
    """Returns the stamp. Without an `indexer`, the index was adopted rather than built.

    `missing` is the cause of each source that has no document, and that no gap explains.
    """
    if target.kind == "artifact" and not record.others:
        raise UsageError(
            f"The inputs of {sanitise(target.name)} match no file that git does not ignore, so "
            f"nothing could ever make it stale. Correct inputs in {CONFIG_FILE}."
        )
    other_sources = _undocumented(target, scope, record)
    all_gaps, blank = with_unexplained(scope.tree, gaps, other_sources if tool else (), missing)
    flawed = {path for gap in gaps if gap.holds_sources for path in gap.paths}
    return Stamp(
        path=target.path,
        index_digest=index_digest,
        kind=target.kind,
        root=target.root,
        configured=target.configured,
        command=target.command,
        tool=tool.label if tool else None,
        indexer=indexer or {},
        commit=commit,
        indexed_at=datetime.now(UTC).replace(microsecond=0),
        built="adopted" if indexer is None else "full",
        caveat=caveat,
        scope=scope.stored,
        observed=record.observed,
        inputs_digest=digest_set(chain(record.documents.items(), record.others.items())),
        sources=len(record.documents) + len(other_sources),
        indexed=len(record.documents.keys() - flawed) + blank,
        gaps=all_gaps,
        documents=dict(record.documents),
        others=dict(record.others),
        alternates=dict(record.alternates),
    )


def _undocumented(target: Target, scope: Scope, record: Record) -> list[str]:
    """Returns the project's own sources that have no document."""
    if record.observed and record.observed.sources:
        return list(record.observed.sources.undocumented)
    is_own = own_files(target, ("*",))
    listed, nested = scope.tree.listing.files, set(map(parent, scope.stored.nested))
    return [
        path
        for path in record.others
        if (below := within(target.root, path))
        and scope.role(path) == "source"
        and not lies_in(nested, target.root, parent(path))
        and (target.kind == "artifact" or (path in listed and is_own(below)))
    ]
