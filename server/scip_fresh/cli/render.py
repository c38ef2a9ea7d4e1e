"""Draws a report for a terminal, for Markdown or for a program."""

import os
import sys
from typing import get_args

from scip_fresh.cli.steps import describe_steps
from scip_fresh.model.coverage import Gap
from scip_fresh.model.names import CONFIG_FILE
from scip_fresh.model.plain import to_json
from scip_fresh.model.report import (
    FileState,
    IndexDetails,
    LastFailure,
    Report,
    ReportOnFiles,
    State,
)
from scip_fresh.model.steps import Step
from scip_fresh.model.text import markdown_text, sanitise
from scip_fresh.model.wording import package_name

_SHOWN_CHANGES = 20
_SHOWN_GAP_PATHS = 3
_ADVICE = {
    "index_health.projects_not_indexed": "`scip-fresh reindex FOLDER` adds an index.",
    "index_health.project_gone": "If it is gone for good, run `scip-fresh forget PATH`.",
    "index_health.automatic_not_approved": "To approve it, run `scip-fresh trust`.",
}
_FILE_STATES: dict[FileState, str] = {
    "current": "it is indexed as it is now, and no jump from it is known to land wrong",
    "changed": "it was edited, added or deleted after the index was built",
    "misleading": "it is unchanged, but a jump from it lands wrong",
    "not_indexed": "no index has a document for it",
    "unknown": "its index cannot vouch for it",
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
        return to_json(report)
    return _markdown(report) if as_markdown else _text(report)


def _text(report: Report) -> str:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.name == "posix"
    lines = []
    for name, details in report.details.items():
        state = _word(details)
        if colour and details.counts:
            state = f"\x1b[1;{_COLOURS[details.state]}m{state}\x1b[0m"
        lines.append(f"{sanitise(_title(name, details))}: {state} - {_summary(details)}")
        changes = _changes(details)
        for change, what, role in changes[:_SHOWN_CHANGES]:
            lines.append(f"  {change:<8}  {sanitise(what)}" + f" ({role})" * (role != "source"))
        if len(changes) > _SHOWN_CHANGES:
            lines.append(f"  and {len(changes) - _SHOWN_CHANGES:,} more (--json lists them all)")
        lines += [f"  {sentence}" for sentence in _remarks(details)]
    lines += [f"{sanitise(path)}: {state} - {why}" for path, state, why in _files(report)]
    return "\n".join([*lines, *_notes(report), *_next_steps(report)])


def _markdown(report: Report) -> str:
    lines = ["| Index | State | Why |", "|---|---|---|"]
    for name, details in report.details.items():
        title, summary = (
            markdown_text(_title(name, details)),
            markdown_text(_summary(details), 1000),
        )
        lines.append(f"| {title} | **{_word(details)}** | {summary} |")
    if files := _files(report):
        lines += ["", "| File | State | Why |", "|---|---|---|"]
        lines += [f"| {markdown_text(path)} | **{state}** | {why} |" for path, state, why in files]
    for name, details in report.details.items():
        if changes := _changes(details):
            lines += ["", f"Changed since {markdown_text(name)} was built:", ""]
            lines += [f"- {how}: {markdown_text(what)} ({role})" for how, what, role in changes]
        if remarks := _remarks(details):
            lines += ["", f"About {markdown_text(name)}:", ""]
            lines += [f"- {markdown_text(sentence, 2000)}" for sentence in remarks]
    for paragraph in (
        *(markdown_text(note, 2000) for note in _notes(report)),
        *_next_steps(report),
    ):
        lines += ["", paragraph]
    return "\n".join(lines)


def _files(report: Report) -> list[tuple[str, str, str]]:
    files = report.files if isinstance(report, ReportOnFiles) else {}
    return [(path, s.state.replace("_", " "), _FILE_STATES[s.state]) for path, s in files.items()]


def _word(details: IndexDetails) -> str:
    return "incomplete" if details.incomplete else details.state


def _summary(details: IndexDetails) -> str:
    return details.summary.removeprefix(f"{_word(details)}: ")


def _changes(details: IndexDetails) -> list[tuple[str, str, str]]:
    """Returns how, what and in which role for each change that is worth a line."""
    lines: dict[tuple[str, str], str] = {}
    for each in details.changes if details.counts else ():
        what = package_name(each.path) if each.role == "dependency" else each.path
        # An upgrade may delete one folder of a package and add another.
        agrees = lines.get((what, each.role), each.change) == each.change
        lines[what, each.role] = each.change if agrees else "modified"
    return [(change, what, role) for (what, role), change in lines.items()]


def _remarks(details: IndexDetails) -> list[str]:
    """Returns what to say about one index beside its verdict."""
    remarks = []
    if not details.counts:
        remarks.append("This is not scip-fresh's own file, so it does not affect the result.")
    if details.coverage:
        remarks += filter(None, (_gap(gap, details.summary) for gap in details.coverage.gaps))
    if details.incomplete:
        remarks.append(f"Mend the cause, or list these files under exclude in {CONFIG_FILE}.")
    if details.running:
        remarks.append("A re-index is running.")
    if details.last_failure:
        remarks.append(f"The last re-index failed: {_failure(details.last_failure)}")
    return remarks


def _gap(gap: Gap, summary: str) -> str:
    """Returns what the index's summary has not said about a gap."""
    named = [sanitise(path, 200) for path in gap.paths[:_SHOWN_GAP_PATHS]]
    more = f" and {gap.count - len(named):,} more" if gap.count > len(named) else ""
    missing = ", ".join(named) + more if named and gap.cause != "dependencies_missing" else ""
    if (cause := sanitise(gap.summary, 1000)) in summary:
        return missing and f"Not indexed: {missing}"
    return f"Not indexed: {missing} ({cause})" if missing else cause


def _failure(failure: LastFailure) -> str:
    return failure.summary + (f" The full log is {failure.log}" if failure.log else "")


def _title(name: str, details: IndexDetails) -> str:
    same = details.path in (name, "") or details.kind == "check" or not details.expected
    return name if same else f"{name} ({details.path})"


def _notes(report: Report) -> list[str]:
    notes: list[str] = []
    for details in report.details.values():
        notes += details.notes
        notes += [
            f"Indexing {sanitise(project.root or '.')} failed: {_failure(project.last_failure)}"
            for project in details.unindexed_projects
            if project.last_failure and project.last_failure != details.last_failure
        ]
    return notes


def _next_steps(report: Report) -> list[str]:
    sentences: dict[Step, str] = {}
    for name, details in report.details.items():
        worded = describe_steps(details.next_steps, name)
        sentences = dict(zip(details.next_steps, worded, strict=True)) | sentences
    advice = [_ADVICE[warning] for warning in report.warnings if warning in _ADVICE]
    return [*(sentences[step] for step in get_args(Step) if step in sentences), *advice]
