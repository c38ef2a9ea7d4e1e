"""Chooses the indexes that a command is about. The event loop calls none of this."""

from scip_fresh.inputs.target import Target
from scip_fresh.lsp.protocol import CommandArgument
from scip_fresh.workspace.discovery import targets_for
from scip_fresh.workspace.selection import to_reindex
from scip_fresh.workspace.snapshot import Snapshot
from scip_fresh.workspace.workspace import Workspace


def targets_to_reindex(
    workspace: Workspace, view: Snapshot, argument: CommandArgument
) -> list[Target]:
    """Returns the named indexes, else those in the view, else those that its projects lack."""
    if argument.name:
        named = to_reindex(workspace, [argument.name], workspace.path)
        return [target for target in named if _is_in(target, argument.language)] or named
    everything, plan = to_reindex(workspace, [], workspace.path), workspace.plan
    paths = {target.path for target, _ in view.indexes() if target.expected}
    lacking = {project.root for project in view.unindexed}
    roots = lacking | {target.root for target, _ in view.indexes()}
    existing = {target.path for target in plan.targets}
    chosen = [
        target
        for target in everything
        if target.path in paths or (target.path not in existing and target.root in roots)
    ]
    return chosen or [t for t in targets_for(plan.unindexed, plan.targets) if t.root in lacking]


def one_name(view: Snapshot, argument: CommandArgument) -> str | None:
    """Returns the name that the argument gives, or that of the view's only index."""
    shown = [target.name for target, _ in view.indexes() if target.expected]
    return argument.name or (shown[0] if len(shown) == 1 else None)


def _is_in(target: Target, language: str | None) -> bool:
    return target.recipe is not None and target.recipe.language == language
