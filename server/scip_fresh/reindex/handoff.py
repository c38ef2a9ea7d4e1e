"""The last recipe: where no indexer fits, it writes a note for a person."""

import os
import posixpath
from collections import Counter

from scip_fresh.files.tree import Tree
from scip_fresh.indexers.catalog import RECIPES
from scip_fresh.inputs.target import Target
from scip_fresh.model.errors import UserError
from scip_fresh.model.names import CONFIG_FILE, STATE
from scip_fresh.model.text import count, markdown_text, sanitise
from scip_fresh.reindex import store
from scip_fresh.workspace.runs import readable_name


class HandedOffError(UserError):
    """No indexer fits, and the note at `note` says what to do."""

    exit_code = 7

    def __init__(self, target: Target, note: str) -> None:
        place = sanitise(target.root) or "this project"
        super().__init__(f"No indexer fits {place}. What to do next is in {note}")
        self.note = note


def hand_off(tree: Tree, target: Target, scratch: str) -> HandedOffError:
    """Writes the note, and returns the error that points at it."""
    store.state_folder(tree.workspace, f"{STATE}/handoff")
    note = f"{STATE}/handoff/{readable_name(target.path)}.md"
    store.write(scratch, os.path.join(tree.workspace, note), _note(tree, target).encode())
    return HandedOffError(target, note)


def _note(tree: Tree, target: Target) -> str:
    files = tree.listing.under(target.root)
    kinds = Counter(posixpath.splitext(path)[1] for path in files)
    common = [(kind, number) for kind, number in kinds.most_common(11) if kind][:10]
    start = len(target.root) + 1 if target.root else 0
    entries = sorted({path[start:].partition("/")[0] for path in files})
    top = ", ".join(markdown_text(name, 80) for name in entries[:30]) or "nothing"
    guess = next(
        (f"*{kind}" for kind, _ in common if kind[1:].isalnum() and kind != ".md"), "*.ext"
    )
    return "\n".join(
        [
            "# No indexer fits this project",
            "",
            f"scip-fresh has no way to build {markdown_text(target.path)}. Nothing was run.",
            "",
            "## What was looked for",
            "",
            "| Indexer | Project markers, beside at least one source file |",
            "|---|---|",
            *(f"| {r.name} | {', '.join(f'`{m}`' for m in r.markers)} |" for r in RECIPES),
            "",
            "Fixture, test-data, example and vendored folders were left out.",
            "",
            "## What was found",
            "",
            f"{count(len(files), 'file')} that git does not ignore.",
            "",
            *(f"- {markdown_text(kind, 40)}: {count(number, 'file')}" for kind, number in common),
            "",
            f"At the top: {top}",
            "",
            "## A configuration to fill in",
            "",
            f"Save this as `{CONFIG_FILE}` at the top of the workspace, then re-index.",
            'To use an indexer above, put `indexer = "its name"` in place',
            "of `command` and `inputs`.",
            "",
            "```toml",
            "[[index]]",
            f"path = {_toml(target.path)}",
            f"root = {_toml(target.root or '.')}",
            *(['kind = "artifact"'] if target.kind == "artifact" else []),
            'command = ["YOUR-INDEXER", "--output", "{output}"]',
            f"inputs = [{_toml(guess)}]",
            "```",
            "",
        ]
    )


def _toml(text: str) -> str:
    escaped = (
        c if c.isascii() and (c.isalnum() or c in "./*_- ") else f"\\U{ord(c):08x}" for c in text
    )
    return f'"{"".join(escaped)}"'
