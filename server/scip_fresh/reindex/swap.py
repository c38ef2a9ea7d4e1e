"""Puts a finished index in its place."""

import os
from collections.abc import Callable

from scip_fresh.inputs.stamp_folder import StampFolder
from scip_fresh.inputs.stamps import Stamp, stamp_path
from scip_fresh.inputs.target import Target
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import store
from scip_fresh.reindex.git_exclude import exclude_from_git
from scip_fresh.reindex.replaced import describe_copy, is_own_build, keep_foreign
from scip_fresh.reindex.slice_file import update_slice
from scip_fresh.workspace.guard import guard
from scip_fresh.workspace.workspace import Workspace


def swap_in(
    workspace: Workspace,
    target: Target,
    scratch: str,
    result: Stamp,
    built: str,
    say: Callable[[str], None],
) -> None:
    """Installs the file at `built` with its stamp, and keeps what scip-fresh did not build.

    Whose file is in the way is decided only now, since one may arrive during the run.
    """
    tree = workspace.tree
    guard(tree.workspace, target)  # The indexer, or a checkout, may have put a link in the way.
    index = tree.absolute(target.path)
    tree.digests.refresh([target.path])
    on_disk = tree.digests.of(target.path)
    tree.digests.refresh([stamp_path(target.path, on_disk)])
    stamp_folder = StampFolder(tree.workspace, tree.digests.of, workspace.stamp_folder)
    old = stamp_folder.of_bytes(target.path, on_disk)
    in_place = target.lies_outside or (on_disk == result.index_digest and is_own_build(old))
    if in_place and isinstance(old, Stamp) and _says_the_same(old, result):
        result = old
    elif in_place:
        store.install(tree.workspace, scratch, result, None)
    else:
        os.makedirs(os.path.dirname(index), exist_ok=True)
        if target.kind == "scip" and exclude_from_git(index):
            say(f"Listed {sanitise(target.path)} in .git/info/exclude.")
        if not is_own_build(old):
            if copy := keep_foreign(tree.workspace, scratch, index, target.path):
                say(describe_copy(target.path, copy))
        store.install(tree.workspace, scratch, result, built)
    if target.has_slice:
        update_slice(tree.workspace, scratch, result)


def _says_the_same(old: Stamp, new: Stamp) -> bool:
    return old == new.model_copy(update={"indexed_at": old.indexed_at, "commit": old.commit})
