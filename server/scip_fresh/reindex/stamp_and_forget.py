"""Changes what is recorded about an index, and leaves the index itself alone."""

from scip_fresh.files.reading import paths_in
from scip_fresh.inputs.target import Target
from scip_fresh.model.errors import StampRefusedError
from scip_fresh.model.names import CACHE, CHOICES, STAMPS
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import store
from scip_fresh.reindex.adopt import adopt
from scip_fresh.reindex.failures import clear_failure
from scip_fresh.reindex.replaced import FORMAT_1_ENDING, recover
from scip_fresh.workspace.workspace import Workspace


def stamp(workspace: Workspace, target: Target, revision: str | None, *, force: bool) -> str:
    """Adopts an existing index and says so. Raises StampRefusedError if the audit objects."""
    tree, shown = workspace.tree, sanitise(target.path)
    adoption = adopt(tree, target, revision, force=force)
    said: list[str] = []
    with store.exclusive(tree.workspace, target.path, lambda: None) as scratch:
        recover(tree.workspace, scratch, target, said.append)
        tree.digests.refresh([target.path])
        if tree.digests.of(target.path) != adoption.stamp.index_digest:
            raise StampRefusedError(f"{shown} changed while it was being stamped. Try again.")
        store.install(tree.workspace, scratch, adoption.stamp, None)
        clear_failure(tree.workspace, target.path)
    origin = f"commit {str(adoption.stamp.commit)[:12]}" if revision else "the files as they are"
    said.append(f"Stamped {shown} as built from {origin}.")
    if target.kind == "scip":
        total = adoption.stamp.sources
        said.append(f"Sources with no document: {adoption.undocumented:,} of {total:,}.")
    return " ".join(said)


def forget(workspace: Workspace, target: Target) -> None:
    """Drops an index's stamps, kept builds and last failure. A file that it replaced stays kept."""
    with store.exclusive(workspace.path, target.path, lambda: None) as scratch:
        recover(workspace.path, scratch, target, lambda _: None)
        spared = [p for p in paths_in(workspace.path, CACHE) if p.endswith(FORMAT_1_ENDING)]
        for folder in (STAMPS, CACHE, CHOICES):
            store.forget(workspace.path, folder, target.path, keep=spared)
        clear_failure(workspace.path, target.path)
