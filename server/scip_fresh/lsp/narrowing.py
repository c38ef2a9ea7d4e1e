"""Narrows a workspace to the indexes that cover the folders that the editor has open."""

from collections.abc import Collection

from scip_fresh.files.paths import is_at_or_below, prefix_of
from scip_fresh.model.verdicts import cannot_tell
from scip_fresh.workspace.discovery import placeholder
from scip_fresh.workspace.snapshot import Judgement, Snapshot

_PROJECTS_NOT_INDEXED = "index_health.projects_not_indexed"


def narrowed(snapshot: Snapshot, folders: Collection[str]) -> Snapshot:
    """Returns what concerns these folders, which are workspace paths.

    It is the same object if that is everything.
    """
    if "" in folders and not snapshot.unindexed:
        return snapshot
    roots = [target.root for target, _ in snapshot.indexes()]
    roots += [project.root for project in snapshot.unindexed]

    def covers(root: str, documents: Collection[str] = ()) -> bool:
        return any(_covers(root, documents, folder, roots) for folder in folders)

    def concerns(found: Judgement) -> bool:
        if not found.target:
            return True
        if found.target.kind != "scip":  # A nearer project does not stand in for an artifact.
            return any(_covers(found.target.root, (), folder, ()) for folder in folders)
        return covers(found.target.root, found.sources.documents)

    unindexed = tuple(project for project in snapshot.unindexed if covers(project.root))
    remarks = dict(snapshot.remarks)
    # An editor shows these projects as rows, so the sentence about them goes.
    if remarks.pop(_PROJECTS_NOT_INDEXED, None) and unindexed:
        remarks[_PROJECTS_NOT_INDEXED] = ""
    judgements = tuple(filter(concerns, snapshot.judgements))
    if snapshot.judgements and not judgements:
        judgements = (_no_index(),)
    return snapshot._replace(judgements=judgements, unindexed=unindexed, remarks=remarks)


def _covers(root: str, documents: Collection[str], folder: str, roots: Collection[str]) -> bool:
    """An index above the folder covers it if it is the nearest, or has documents there."""
    if is_at_or_below(root, folder):
        return True
    if not is_at_or_below(folder, root):
        return False
    has_nearer = any(len(each) > len(root) and is_at_or_below(folder, each) for each in roots)
    prefix = prefix_of(folder)
    return not has_nearer or any(path.startswith(prefix) for path in documents)


def _no_index() -> Judgement:
    target = placeholder(expected=False)
    freshness = cannot_tell("upstream_scip_unavailable")
    return Judgement(target.name, target.path, freshness, "no index covers this folder", target)
