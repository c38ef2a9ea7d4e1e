"""Words the next steps as commands to type."""

import shlex
from collections.abc import Iterable

from scip_fresh.model.names import CONFIG_FILE
from scip_fresh.model.steps import Step

_SENTENCES: dict[Step, str] = {
    "reindex": "Next: run `scip-fresh reindex`.",
    "stamp": "Or adopt it: `scip-fresh stamp{name}`, with `--commit REV` if it was built from REV.",
    "stamp_commit": "Or name the commit that it was built from with --commit.",
    "stamp_anyway": "--force stamps it regardless.",
    "forget": "If you no longer want it, run `scip-fresh forget{name}`.",
    "trust": "To approve it, run `scip-fresh trust`.",
    "edit_config": f"Next: edit {CONFIG_FILE}.",
    "run_tool": "For a check that scip-fresh cannot rebuild, run the tool behind it again.",
}


def describe_steps(steps: Iterable[Step], name: str = "scip") -> list[str]:
    """Returns a sentence for each step that is to be taken on the named index."""
    argument = "" if name == "scip" else f" {name}" if shlex.quote(name) == name else " NAME"
    return [_SENTENCES[step].format(name=argument) for step in steps]
