"""Answers for the files that `check` and `explain` are asked about."""

import os

from scip_fresh.files.paths import is_outside
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import relative
from scip_fresh.model.errors import UsageError
from scip_fresh.model.plain import fields_of
from scip_fresh.model.report import FileStatus, ReportOnFiles
from scip_fresh.model.text import sanitise
from scip_fresh.workspace.file_states import file_status
from scip_fresh.workspace.navigation import Navigator, workspace_path
from scip_fresh.workspace.snapshot import Snapshot


def report_on_files(tree: Tree, snapshot: Snapshot, folder: str, given: list[str]) -> ReportOnFiles:
    """Returns the report with the state of each path. A path need not exist any more."""
    navigator = Navigator()

    def status(path: str) -> FileStatus:
        def misleading_index() -> str | None:
            jumps = navigator.wrong_jumps(snapshot, path, tree.read(path) or b"", {}, limit=1)
            return jumps[0].index_name if jumps else None

        return file_status(snapshot, path, misleading_index)

    files = {spelled: status(path_of(tree, snapshot, folder, spelled)) for spelled in given}
    return ReportOnFiles(**fields_of(snapshot.report()), files=files)


def path_of(tree: Tree, snapshot: Snapshot, folder: str, spelled: str) -> str:
    """Returns the workspace path of an argument. Raises UsageError if it names no file there."""
    path = workspace_path(snapshot, os.path.abspath(os.path.join(folder, spelled)))
    if path is None:
        raise UsageError(f"{sanitise(spelled)} is outside the workspace. Name a file in it.")
    if os.path.isdir(tree.absolute(path)):
        raise UsageError(
            f"{sanitise(spelled)} is a folder. Name files, or use -C to start in a folder."
        )
    return path


def may_show(tree: Tree, path: str) -> bool:
    """Returns whether a file's text really lies in the workspace."""
    return not is_outside(relative(os.path.realpath(tree.absolute(path)), tree.workspace))
