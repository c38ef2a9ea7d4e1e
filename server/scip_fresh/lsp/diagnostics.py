"""Words and places the diagnostics of one open file."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypedDict

from lsprotocol import types

from scip_fresh.lsp.protocol import DiagnosticSettings
from scip_fresh.model.text import sanitise, split_lines
from scip_fresh.model.verdicts import Stale
from scip_fresh.model.wording import describe_file, describe_jump
from scip_fresh.workspace.navigation import Jump
from scip_fresh.workspace.snapshot import Judgement, Snapshot

SOURCE = "scip-fresh"
MOST_HINTS = 100

_Severity = types.DiagnosticSeverity
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Fix(TypedDict):
    """What a diagnostic's quick fix needs to know."""

    name: str
    unsaved: bool


class OpenFile(NamedTuple):
    """An open file's place in its workspace, and its text in the editor."""

    path: str
    text: str
    unsaved: bool


class Marker:
    """Makes the diagnostics of one file, with positions in the client's encoding."""

    def __init__(self, file: OpenFile, settings: DiagnosticSettings, encoding: str) -> None:
        self._file = file
        self._settings = settings
        self._encoding = encoding
        self._lines = split_lines(file.text)

    def staleness(self, snapshot: Snapshot) -> Iterator[types.Diagnostic]:
        """Yields one line for each index that no longer describes the file."""
        if self._settings.severity == "off":
            return
        for target, found in snapshot.indexes():
            label = f"{sanitise(found.name)}: " if found.name != "scip" else ""
            if isinstance(found.freshness, Stale) and (cause := self._cause(found)):
                message, severity = cause
                fix = Fix(name=found.name, unsaved=False)
                yield self._at_top(label + message, found.freshness.reason.kind, severity, fix)
            elif self._file.unsaved and self._settings.unsaved_changes:
                if target.kind == "scip" and found.is_source(self._file.path):
                    message = f"{label}the index does not know this file's unsaved changes"
                    fix = Fix(name=found.name, unsaved=True)
                    yield self._at_top(message, "unsaved_changes", _Severity.Information, fix)

    def hint(self, jump: Jump, uri_of: Callable[[str], str], *, unsaved: bool) -> types.Diagnostic:
        """Returns the mark on a reference whose jump would land wrong."""
        found = jump.reference
        # The finder does not count a byte-order mark, which an editor may have kept.
        shift = found.line == 0 and self._file.text.startswith("\ufeff")
        landing = types.Position(found.target_line, 0)
        return types.Diagnostic(
            range=self._range(found.line, found.start + shift, found.end + shift),
            message=describe_jump(found.name, found.target, gone=found.gone),
            severity=_Severity.Hint,
            code="moved_definition",
            source=SOURCE,
            related_information=[
                types.DiagnosticRelatedInformation(
                    types.Location(uri_of(found.target), types.Range(landing, landing)),
                    "the index would jump to this line",
                )
            ],
            data=Fix(name=jump.index_name, unsaved=unsaved),
        )

    def _cause(self, found: Judgement) -> tuple[str, types.DiagnosticSeverity] | None:
        path = self._file.path
        change = found.changes.get(path)
        wide = found.wide_cause and sanitise(found.wide_cause)
        if change is None:
            if not (wide and found.is_source(path)):
                return None
            return (f"index is stale: {wide}" if found.changes else wide), _Severity.Warning
        distance = found.distance if path in found.committed else None
        message = describe_file(change, distance)
        if wide and change.role == "source":
            return f"{message}; {wide}", _Severity.Warning
        return message, _Severity.Warning if distance or wide else _Severity.Information

    def _at_top(
        self, message: str, code: str, severity: types.DiagnosticSeverity, fix: Fix
    ) -> types.Diagnostic:
        chosen = self._settings.severity
        return types.Diagnostic(
            range=self._range(0, 0, len(self._lines[0])),
            message=message,
            severity=severity if chosen == "auto" else getattr(_Severity, chosen.title()),
            code=code,
            source=SOURCE,
            data=fix,
        )

    def _range(self, line: int, start: int, end: int) -> types.Range:
        codec, unit = _CODECS.get(self._encoding, _CODECS["utf-16"])
        start, end = (
            len(self._lines[line][:column].encode(codec, "surrogatepass")) // unit
            for column in (start, end)
        )
        return types.Range(types.Position(line, start), types.Position(line, end))
