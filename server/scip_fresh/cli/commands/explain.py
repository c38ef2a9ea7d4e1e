"""`scip-fresh explain`."""

import json
from argparse import Namespace
from functools import cache, partial

from scip_fresh.cli.files import may_show, path_of
from scip_fresh.cli.steps import describe_steps
from scip_fresh.files.tree import Tree
from scip_fresh.model.errors import UsageError
from scip_fresh.model.plain import fields_of
from scip_fresh.model.report import FileStatus
from scip_fresh.model.text import count, sanitise, split_lines
from scip_fresh.model.wording import describe_jump
from scip_fresh.workspace.file_states import file_status
from scip_fresh.workspace.navigation import Jump, Navigator
from scip_fresh.workspace.snapshot import Snapshot
from scip_fresh.workspace.startup import open_sound_workspace


def run(arguments: Namespace) -> int:
    workspace = open_sound_workspace(arguments.folder)
    tree, snapshot = workspace.tree, workspace.settled()
    path = path_of(tree, snapshot, arguments.folder, arguments.file)
    if not may_show(tree, path):
        raise UsageError(
            f"{sanitise(arguments.file)} leads outside the workspace. Name a file in it."
        )
    content = tree.read(path)
    if content is None:
        raise UsageError(f"{sanitise(arguments.file)} is not a readable file. Check the path.")
    jumps = Navigator().wrong_jumps(snapshot, path, content, {})
    status = file_status(snapshot, path, lambda: jumps[0].index_name if jumps else None)
    if arguments.json:
        references = [
            {"line": r.line, "character": r.start, "symbol": r.symbol, "target": r.target}
            for _, r in jumps
        ]
        print(json.dumps({"path": path, **fields_of(status), "references": references}))
    else:
        print("\n".join([*_listing(tree, path, jumps), *_closing(snapshot, path, status, jumps)]))
    return status.exit_code()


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


def _closing(snapshot: Snapshot, path: str, status: FileStatus, jumps: list[Jump]) -> list[str]:
    shown = sanitise(path)
    found = next((found for found in snapshot.judgements if found.name == status.index), None)
    if found is None:
        absent = any(not found.index_digest for _, found in snapshot.indexes())
        return [
            f"No index has a document for {shown}.",
            *describe_steps(["reindex"] if absent else []),
        ]
    if jumps:
        lines = [f"{count(len(jumps), 'jump')} from {shown} would land wrong."]
    else:
        lines = [f"No jump from {shown} is known to land wrong."]
    if status.state == "changed":
        lines.append("The file itself changed: references that moved or are new are not listed.")
    elif status.state == "unknown":
        lines.append(f"But its index cannot vouch for it: {sanitise(found.summary, 1000)}.")
    return lines + ([] if status.state == "current" else describe_steps(["reindex"]))


def _lines(tree: Tree, path: str) -> list[str]:
    content = tree.read(path) if may_show(tree, path) else None
    text = content.decode("utf-8-sig", "replace") if content else None
    return [sanitise(line.strip(), 200) for line in split_lines(text)] if text else []
