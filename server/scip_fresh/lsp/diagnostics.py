"""Words and places the diagnostics of one file."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lsprotocol import types

from scip_fresh.inputs.target import Target
from scip_fresh.lsp.messages import without_backticks
from scip_fresh.lsp.not_indexed import Absence
from scip_fresh.lsp.protocol import DiagnosticSettings
from scip_fresh.lsp.titles import project_title, title_of
from scip_fresh.model.text import sanitise, split_lines
from scip_fresh.model.verdicts import Stale
from scip_fresh.model.wording import describe_file, describe_jump
from scip_fresh.workspace.config import ConfigError
from scip_fresh.workspace.navigation import Jump
from scip_fresh.workspace.snapshot import Judgement, Snapshot

SOURCE = "scip-fresh"
MOST_HINTS = 100

_Severity = types.DiagnosticSeverity
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Fix(NamedTuple):
    """The re-index that would take a diagnostic away."""

    title: str
    name: str | None
    language: str | None = None
    save_first: bool = False


class Mark(NamedTuple):
    """A diagnostic, with its fix if one can help."""

    diagnostic: types.Diagnostic
    fix: Fix | None = None


class Style(NamedTuple):
    """How the user and the editor want diagnostics."""

    settings: DiagnosticSettings
    encoding: str
    related_information: bool


class Marker:
    """Makes the diagnostics of one file, with positions in the client's encoding."""

    def __init__(self, snapshot: Snapshot, path: str, text: str, style: Style) -> None:
        self._snapshot = snapshot
        self._path = path
        self._style = style
        self._lines = split_lines(text)

    def staleness(self, *, unsaved: bool) -> Iterator[Mark]:
        """Yields one line for each index that no longer describes the file."""
        for target, found in self._snapshot.indexes():
            if isinstance(found.freshness, Stale) and (cause := self._cause(found)):
                message, severity = cause
                code, fix = found.freshness.reason.kind, self._fix(target, save_first=unsaved)
                can_help = "reindex" in found.next_steps()
                yield Mark(self._at_top(target, message, code, severity), fix if can_help else None)
            elif unsaved and self._style.settings.unsaved_changes:
                if target.kind == "scip" and found.is_source(self._path):
                    message = "the index does not know this file's unsaved changes"
                    line = self._at_top(target, message, "unsaved_changes", _Severity.Information)
                    yield Mark(line, self._fix(target, save_first=True))

    def absence(self, absence: Absence) -> Mark:
        """Returns the hint that the file has no document."""
        message, fix = "no index has this file, so jumps from it and to it do not work", None
        if project := absence.project:
            title = project_title(self._snapshot.workspace, project.root, project.language)
            message += f": {title} has no index"
            fix = Fix(f"Build the index of {title}", f"./{project.root}", project.language)
        elif absence.cause:
            message += f": {sanitise(absence.cause)}"
        return Mark(self._on_line(0, message, "not_indexed", _Severity.Hint), fix)

    def config_error(self, error: ConfigError) -> Mark:
        """Returns the error on the line of the configuration that it is about."""
        line = min(error.line, len(self._lines) - 1)
        return Mark(self._on_line(line, error.problem, "config_invalid", _Severity.Error))

    def hint(self, jump: Jump, uri_of: Callable[[str], str], *, save_first: bool) -> Mark:
        """Returns the mark on a reference whose jump would land wrong."""
        found = jump.reference
        # The finder does not count a byte-order mark, which an editor may have kept.
        shift = found.line == 0 and self._lines[0].startswith("\ufeff")
        hint = types.Diagnostic(
            range=self._range(found.line, found.start + shift, found.end + shift),
            message=describe_jump(found.name, found.target, gone=found.gone),
            severity=_Severity.Hint,
            code="moved_definition",
            source=SOURCE,
        )
        if self._style.related_information:
            landing = types.Position(found.target_line, 0)
            place = types.Location(uri_of(found.target), types.Range(landing, landing))
            hint.related_information = [
                types.DiagnosticRelatedInformation(place, "the index would jump to this line")
            ]
        target = next(t for t, _ in self._snapshot.indexes() if t.name == jump.index_name)
        return Mark(hint, self._fix(target, save_first=save_first))

    def _cause(self, found: Judgement) -> tuple[str, types.DiagnosticSeverity] | None:
        change = found.changes.get(self._path)
        wide = found.wide_cause and sanitise(found.wide_cause)
        if change is None:
            if not (wide and found.is_source(self._path)):
                return None
            return (f"index is stale: {wide}" if found.changes else wide), _Severity.Warning
        distance = found.distance if self._path in found.committed else None
        message = describe_file(change, distance)
        if wide and change.role == "source":
            return f"{message}; {wide}", _Severity.Warning
        return message, _Severity.Warning if distance or wide else _Severity.Information

    def _title(self, target: Target) -> str | None:
        """The workspace's main index is just "the index"."""
        return None if target.name == "scip" else title_of(target, self._snapshot.workspace)

    def _fix(self, target: Target, *, save_first: bool) -> Fix:
        title = ": ".join(filter(None, ("Re-index now", self._title(target))))
        # Naming someone else's index would let it be replaced.
        return Fix(title, target.name if target.ours else None, save_first=save_first)

    def _at_top(
        self, target: Target, message: str, code: str, severity: types.DiagnosticSeverity
    ) -> types.Diagnostic:
        if (chosen := self._style.settings.severity) != "auto":
            severity = getattr(_Severity, chosen.title())
        labelled = ": ".join(filter(None, (self._title(target), message)))
        return self._on_line(0, labelled, code, severity)

    def _on_line(
        self, line: int, message: str, code: str, severity: types.DiagnosticSeverity
    ) -> types.Diagnostic:
        whole = self._range(line, 0, len(self._lines[line]))
        return types.Diagnostic(whole, without_backticks(message), severity, code, source=SOURCE)

    def _range(self, line: int, start: int, end: int) -> types.Range:
        codec, unit = _CODECS[self._style.encoding]
        start, end = (
            len(self._lines[line][:column].encode(codec, "surrogatepass")) // unit
            for column in (start, end)
        )
        return types.Range(types.Position(line, start), types.Position(line, end))
