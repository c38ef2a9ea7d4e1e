"""`scip-fresh explain`."""

import json
import os
from argparse import Namespace
from functools import cache, partial

from scip_fresh.cli.steps import describe_steps
from scip_fresh.files.paths import is_outside
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import relative
from scip_fresh.model.errors import UsageError, UserError
from scip_fresh.model.text import count, sanitise, split_lines
from scip_fresh.model.wording import describe_jump, state_of
from scip_fresh.workspace.navigation import Jump, Navigator, workspace_path
from scip_fresh.workspace.snapshot import Snapshot
from scip_fresh.workspace.startup import open_sound_workspace


def run(arguments: Namespace) -> int:
    workspace = open_sound_workspace(arguments.folder)
    tree, snapshot = workspace.tree, workspace.settled()
    given = os.path.abspath(os.path.join(arguments.folder, arguments.file))
    path = workspace_path(snapshot, given)
    if path is None or not _may_show(tree, path):
        raise UsageError(f"{sanitise(arguments.file)} is outside the workspace. Name a file in it.")
    content = tree.read(path)
    if content is None:
        raise UsageError(f"{sanitise(arguments.file)} is not a readable file. Check the path.")
    indexes = [found for target, found in snapshot.indexes() if target.kind == "scip"]
    if all(state_of(found.freshness) in ("missing", "broken") for found in indexes):
        cause = sanitise(indexes[0].summary) if indexes else "there is no index"
        raise UserError(f"Nothing can be explained: {cause}.", "reindex")
    jumps = Navigator().wrong_jumps(snapshot, path, content, {})
    if arguments.json:
        references = [
            {"line": r.line, "character": r.start, "symbol": r.symbol, "target": r.target}
            for _, r in jumps
        ]
        print(json.dumps({"path": path, "references": references}))
    else:
        print("\n".join([*_listing(tree, path, jumps), *_closing(snapshot, path, jumps)]))
    return int(bool(jumps))


def _listing(tree: Tree, path: str, jumps: list[Jump]) -> list[str]:
    lines_of = cache(partial(_lines, tree))
    output = []
    for _, found in jumps:
        why = describe_jump(found.name, found.target, gone=found.gone)
        output.append(f"{sanitise(path)}:{found.line + 1}:{found.start + 1}: {why}")
        output += [f"    {line}" for line in lines_of(path)[found.line : found.line + 1]]
        for landing in lines_of(found.target)[found.target_line : found.target_line + 1]:
            place = f"{sanitise(found.target)}:{found.target_line + 1}"
            output.append(f"  the jump lands on {place}: {landing or '(an empty line)'}")
    return output


def _closing(snapshot: Snapshot, path: str, jumps: list[Jump]) -> list[str]:
    shown = sanitise(path)
    covering = [found for _, found in snapshot.indexes() if found.is_source(path)]
    if not covering:
        return [f"No index covers {shown}."]
    if jumps:
        lines = [f"{count(len(jumps), 'jump')} from {shown} would land wrong."]
    else:
        lines = [f"No jump from {shown} is known to land wrong."]
    changed = any(path in found.changes for found in covering)
    if changed:
        lines.append("The file itself changed: references that moved or are new are not listed.")
    return lines + (describe_steps(["reindex"]) if jumps or changed else [])


def _lines(tree: Tree, path: str) -> list[str]:
    content = tree.read(path) if _may_show(tree, path) else None
    text = content.decode("utf-8-sig", "replace") if content else None
    return [sanitise(line.strip(), 200) for line in split_lines(text)] if text else []


def _may_show(tree: Tree, path: str) -> bool:
    return not is_outside(relative(os.path.realpath(tree.absolute(path)), tree.workspace))
