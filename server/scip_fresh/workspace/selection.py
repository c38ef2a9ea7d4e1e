"""Turns the names that a user gives into indexes."""

import os
from collections.abc import Sequence

from scip_fresh.files.paths import is_outside, join, within
from scip_fresh.host.files import relative
from scip_fresh.indexers.detection import Project, find_projects
from scip_fresh.inputs.target import Target
from scip_fresh.model.errors import UsageError
from scip_fresh.model.text import sanitise, some_of
from scip_fresh.workspace.config import unknown
from scip_fresh.workspace.discovery import placeholder, targets_for, unserved
from scip_fresh.workspace.workspace import Workspace


def to_reindex(workspace: Workspace, names: Sequence[str], folder: str) -> list[Target]:
    """Returns the named indexes and those that they are built from, or all that are ours.

    A name may also be a path, from `folder` or from the top.
    """
    if workspace.fault:
        raise workspace.fault
    plan = workspace.plan
    ours = [target for target in plan.targets if target.ours]
    absent = targets_for(unserved(plan.projects, ours), plan.targets)
    first = absent or [placeholder(expected=True)]
    wanted = any(j.target.name == "scip" and j.target not in plan.targets for j in workspace.judges)
    chosen = {} if names else {t.path: t for t in ours + (first if wanted or not ours else [])}
    for name in names:
        found = [t for t in plan.targets + absent if t.name == name]
        found = first if name == "scip" and wanted and not found else found
        found = found or _at_path(workspace, name, folder, [*chosen.values()])
        chosen |= {target.path: target for target in found}
    pending = [target for target in chosen.values() if target.inputs]
    while pending:
        taken = [t for t in filter(pending.pop().takes, ours + absent) if t.path not in chosen]
        chosen |= {target.path: target for target in taken}
        pending += taken
    return [target._replace(ours=True, counts=True) for target in chosen.values()]


def to_forget(workspace: Workspace, name: str | None, folder: str) -> Target:
    """Returns the index to forget, which may have outlived its project."""
    paths = _readings(workspace, name, folder) if name else []
    for target in workspace.plan.left_behind:
        if target.path in paths or target.root in paths:
            return target
    return to_stamp(workspace, name, folder)


def to_stamp(workspace: Workspace, name: str | None, folder: str) -> Target:
    """Returns the one index that a command is about."""
    if workspace.fault:
        raise workspace.fault
    targets = workspace.plan.targets or [placeholder(expected=True)]
    if name is None:
        counting = [target for target in targets if target.counts]
        found = counting if len(counting) == 1 else [t for t in counting if t.name == "scip"]
    else:
        paths = _readings(workspace, name, folder)
        found = [t for t in targets if t.name == name]
        found = found or [t for t in targets if t.path in paths]
        found = found or [t for t in targets if t.root in paths and t.counts]
        if not found:
            raise unknown("index", name, [target.name for target in targets])
    if len(found) != 1:
        choices = some_of([target.name for target in found or targets], 10)
        raise UsageError(f"There are several indexes. Name one of: {choices}.")
    return found[0]


def _at_path(workspace: Workspace, name: str, folder: str, chosen: list[Target]) -> list[Target]:
    plan = workspace.plan
    ours = [target for target in plan.targets if target.ours]
    taken = ours + [target for target in chosen if target not in ours]
    for path in _readings(workspace, name, folder):
        if found := [target for target in plan.targets if target.path == path]:
            return found
        if os.path.isdir(workspace.tree.absolute(path)):
            existing = [target for target in taken if target.root == path]
            projects = [p for p in unserved(plan.projects, ours) if p.root == path]
            if not (existing or projects):
                projects = _projects_below(workspace, path)
            served = {(target.root, target.recipe) for target in taken}
            existing += [t for t in taken if (t.root, t.recipe) in projects and t not in existing]
            new = targets_for([p for p in projects if p not in served], taken)
            return existing + new or [Target(name, join(path, "index.scip"), path)]
    if name in {found.name for found in workspace.snapshot().judgements}:
        raise UsageError(
            f'scip-fresh cannot rebuild "{sanitise(name)}". Run the tool that makes it.'
        )
    raise unknown("index or folder", name, [judge.target.name for judge in workspace.judges])


def _projects_below(workspace: Workspace, path: str) -> list[Project]:
    files = [within(path, file) or "" for file in workspace.tree.listing.under(path)]
    found = find_projects(files, lambda file: workspace.tree.read(join(path, file)))
    return [Project(join(path, project.root), project.recipe) for project in found]


def _readings(workspace: Workspace, name: str, folder: str) -> list[str]:
    places = [os.path.realpath(os.path.join(start, name)) for start in (folder, workspace.path)]
    return [path for place in places if not is_outside(path := relative(place, workspace.path))]
