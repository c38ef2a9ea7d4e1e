"""Draws a report for a terminal, for Markdown or for a program."""

import json
import os
import sys
from typing import get_args

from scip_fresh.cli.steps import describe_steps
from scip_fresh.model.report import IndexDetails, Report, State
from scip_fresh.model.steps import Step
from scip_fresh.model.text import markdown_text, sanitise

_SHOWN_CHANGES = 20
_ADVICE = {
    "index_health.projects_not_indexed": "`scip-fresh reindex FOLDER` adds an index.",
    "index_health.automatic_not_approved": "To approve it, run `scip-fresh trust`.",
}
_COLOURS: dict[State, int] = {
    "fresh": 32,
    "stale": 33,
    "unverified": 36,
    "missing": 36,
    "broken": 31,
}


def render(report: Report, *, as_json: bool = False, as_markdown: bool = False) -> str:
    """Returns the report in the form that was asked for."""
    if as_json:
        return json.dumps(report.model_dump(mode="json"))
    return _markdown(report) if as_markdown else _text(report)


def _text(report: Report) -> str:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.name == "posix"
    lines = []
    for name, details in report.details.items():
        state = (
            f"\x1b[1;{_COLOURS[details.state]}m{details.state}\x1b[0m" if colour else details.state
        )
        lines.append(f"{sanitise(_title(name, details))}: {state} - {details.summary}")
        for change in details.changes[:_SHOWN_CHANGES]:
            role = "" if change.role == "source" else f" ({change.role})"
            lines.append(f"  {change.change:<8}  {sanitise(change.path)}{role}")
        if details.changed > _SHOWN_CHANGES:
            lines.append(f"  and {details.changed - _SHOWN_CHANGES:,} more (--json lists them all)")
    return "\n".join([*lines, *_notes(report), *_next_steps(report)])


def _markdown(report: Report) -> str:
    lines = ["| Index | State | Why |", "|---|---|---|"]
    for name, details in report.details.items():
        title, summary = markdown_text(_title(name, details)), markdown_text(details.summary, 1000)
        lines.append(f"| {title} | **{details.state}** | {summary} |")
    for name, details in report.details.items():
        if details.changes:
            lines += ["", f"Changed since {markdown_text(name)} was built:", ""]
            lines += [f"- {c.change}: {markdown_text(c.path)} ({c.role})" for c in details.changes]
    for paragraph in (
        *(markdown_text(note, 1000) for note in _notes(report)),
        *_next_steps(report),
    ):
        lines += ["", paragraph]
    return "\n".join(lines)


def _title(name: str, details: IndexDetails) -> str:
    same = details.path in (name, "") or details.kind == "check" or not details.expected
    return name if same else f"{name} ({details.path})"


def _notes(report: Report) -> list[str]:
    return [note for details in report.details.values() for note in details.notes]


def _next_steps(report: Report) -> list[str]:
    sentences: dict[Step, str] = {}
    for name, details in report.details.items():
        worded = describe_steps(details.next_steps, name)
        sentences = dict(zip(details.next_steps, worded, strict=True)) | sentences
    advice = [_ADVICE[warning] for warning in report.warnings if warning in _ADVICE]
    return [*(sentences[step] for step in get_args(Step) if step in sentences), *advice]
