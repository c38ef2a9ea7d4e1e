"""Works out the diagnostics of one workspace's open files, redoing only what a change affects."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from scip_fresh.files.manifests import text_of
from scip_fresh.files.paths import parent
from scip_fresh.files.reading import content_of, read_file
from scip_fresh.host.uris import path_of, uri_of
from scip_fresh.indexers.names import is_foreign
from scip_fresh.lsp.diagnostics import MOST_HINTS, Mark, Marker, Style
from scip_fresh.lsp.not_indexed import absence_of
from scip_fresh.model.errors import PluginError
from scip_fresh.model.names import CONFIG_FILE
from scip_fresh.model.text import split_lines
from scip_fresh.model.verdicts import error_of
from scip_fresh.workspace.config import MAX_CONFIG_BYTES, ConfigError, load_config, parse_config
from scip_fresh.workspace.navigation import Buffer, Navigator, workspace_path
from scip_fresh.workspace.plugins import installed_checks
from scip_fresh.workspace.snapshot import Snapshot


class Text(NamedTuple):
    """An open file's text in the editor."""

    text: str
    serial: int
    edited: bool


class Scene(NamedTuple):
    """All that diagnostics rest on, apart from the texts. A change to it affects every file."""

    snapshot: Snapshot
    top: str
    """The workspace's top, as the editor spells it."""
    style: Style
    keeping_up: bool
    """Whether an automatic re-index is about to catch up."""


class Findings(NamedTuple):
    """What is known of one file."""

    path: str
    marks: list[Mark]
    not_indexed: bool = False
    is_unsaved_input: bool = False


class _File(NamedTuple):
    path: str
    text: Text
    buffer: Buffer | None
    """The text again, if it is not what the disk holds."""
    has_edits: bool
    """False if it differs only because the disk changed under it. Saving that would lose work."""


class Diagnoser:
    """Remembers the last round. One thread uses it."""

    def __init__(self) -> None:
        self._navigator = Navigator()
        self._scene: Scene | None = None
        self._texts: Mapping[str, Text] = {}
        self._files: dict[str, _File] = {}
        self._findings: dict[str, Findings] = {}

    def diagnose(self, scene: Scene, texts: Mapping[str, Text]) -> dict[str, Findings]:
        """Returns the findings by URI, for the files that lie in the workspace."""
        last, self._scene = self._scene, None  # A round that fails must not be built upon.
        is_same = bool(last and last.snapshot is scene.snapshot and last[1:] == scene[1:])
        known = self._texts if is_same else {}
        touched = {uri for uri, text in texts.items() if known.get(uri) is not text}
        old, self._texts = self._files, texts
        self._files = {uri: old[uri] for uri in old.keys() & texts.keys() - touched}
        self._files |= {
            u: f for u in touched if (f := _file(scene.snapshot, u, texts[u], old.get(u)))
        }
        redone = touched & self._files.keys()
        if is_same and _wants_hints(scene):
            for uri in redone | (old.keys() - self._files.keys()):
                redone |= self._affected(scene.snapshot, old.get(uri), self._files.get(uri))
        buffers = {file.path: file.buffer for file in self._files.values() if file.buffer}
        self._findings = {
            uri: self._examine(scene, uri, buffers) if uri in redone else self._findings[uri]
            for uri in self._files
        }
        if _wants_hints(scene) and not scene.keeping_up and (touched - old.keys() or not is_same):
            self._navigator.prepare(scene.snapshot, [file.path for file in self._files.values()])
        self._scene = scene
        return self._unopened_config(scene) | self._findings

    def _affected(self, snapshot: Snapshot, old: _File | None, new: _File | None) -> set[str]:
        """Returns the open files whose jumps into a file may differ after a change to its text."""
        before, after, file = old and old.buffer, new and new.buffer, old or new
        others = {uri: each.path for uri, each in self._files.items() if each is not new}
        if not (file and others and (before or after)):
            return set()
        if old and new and old.has_edits != new.has_edits:
            before = None  # Every fix that points here gains or loses its "save first".
        paths = self._navigator.affected(snapshot, file.path, before, after, set(others.values()))
        return {uri for uri, path in others.items() if path in paths}

    def _examine(self, scene: Scene, uri: str, buffers: dict[str, Buffer]) -> Findings:
        snapshot, (path, text, _, has_edits) = scene.snapshot, self._files[uri]
        marker = Marker(snapshot, path, text.text, scene.style)
        # A file with nothing in it needs no document.
        absence = absence_of(snapshot, path) if text.text.strip() else None
        marks: list[Mark] = []
        if scene.style.settings.severity != "off":
            if not scene.keeping_up:
                marks += marker.staleness(unsaved=has_edits)
            # Someone who has no index at all, or is reading a dependency, needs no telling.
            has_index = any(target.expected for target, _ in snapshot.indexes())
            if absence and has_index and not (marks or is_foreign(parent(path))):
                marks.append(marker.absence(absence))
            if path == CONFIG_FILE and (error := _config_error(snapshot, text.text)):
                marks.append(marker.config_error(error))
        shown = [m.diagnostic for m in self._findings[uri].marks] if uri in self._findings else []
        if _wants_hints(scene) and (shown or not scene.keeping_up):
            hints = self._hints(scene, marker, self._files[uri], buffers)
            # While a re-index is due, hints may go, but none comes only to go again.
            marks += [each for each in hints if not scene.keeping_up or each.diagnostic in shown]
        is_input = path == CONFIG_FILE or bool(absence and absence.project)
        is_input |= any(f.is_source(path) or path in f.changes for _, f in snapshot.indexes())
        return Findings(path, marks, absence is not None, is_input and has_edits)

    def _hints(
        self, scene: Scene, marker: Marker, file: _File, buffers: dict[str, Buffer]
    ) -> list[Mark]:
        def uri_in_workspace(path: str) -> str:
            return uri_of(os.path.join(scene.top, path))

        content = _bytes_of(file.text.text)
        jumps = self._navigator.wrong_jumps(scene.snapshot, file.path, content, buffers, MOST_HINTS)
        edited = {each.path for each in self._files.values() if each.has_edits} if jumps else ()
        return [
            marker.hint(
                jump, uri_in_workspace, save_first=file.has_edits or jump.reference.target in edited
            )
            for jump in jumps
        ]

    def _unopened_config(self, scene: Scene) -> dict[str, Findings]:
        """A fault in the configuration stops everything, so it is listed even if nobody looks."""
        snapshot = scene.snapshot
        is_broken = any(error_of(f.freshness) == "config_invalid" for f in snapshot.judgements)
        is_open = any(file.path == CONFIG_FILE for file in self._files.values())
        if is_open or not is_broken or scene.style.settings.severity == "off":
            return {}
        if (error := _config_error(snapshot, None)) is None:
            return {}
        content = content_of(os.path.join(snapshot.workspace, CONFIG_FILE), MAX_CONFIG_BYTES)
        mark = Marker(snapshot, CONFIG_FILE, text_of(content), scene.style).config_error(error)
        return {uri_of(os.path.join(scene.top, CONFIG_FILE)): Findings(CONFIG_FILE, [mark])}


def _file(snapshot: Snapshot, uri: str, text: Text, old: _File | None) -> _File | None:
    absolute = path_of(uri)
    if absolute is None or (path := workspace_path(snapshot, absolute)) is None:
        return None
    if not _differs_from_disk(absolute, text):
        return _File(path, text, None, has_edits=False)
    has_edits = old.has_edits if old and old.text is text else True
    return _File(path, text, Buffer(f"buffer {text.serial}", _bytes_of(text.text)), has_edits)


def _config_error(snapshot: Snapshot, text: str | None) -> ConfigError | None:
    """Returns the fault in a text or, with no text, in the file on disk."""
    try:
        checks = installed_checks().registered_names()
        if text is None or len(text) > MAX_CONFIG_BYTES:
            load_config(snapshot.workspace, checks)
        else:
            parse_config(snapshot.workspace, text.removeprefix("\ufeff"), checks)
    except ConfigError as error:
        return error
    except PluginError:
        pass  # The status reports it.
    return None


def _wants_hints(scene: Scene) -> bool:
    return scene.style.settings.moved_definitions and scene.style.settings.severity != "off"


def _bytes_of(text: str) -> bytes:
    return text.encode(errors="replace")


def _differs_from_disk(absolute: str, text: Text) -> bool:
    """An editor changes line ends and the byte-order mark, and may add a last newline."""
    with suppress(OSError, UnicodeDecodeError):
        versions = read_file(absolute).decode("utf-8-sig"), text.text.removeprefix("\ufeff")
        on_disk, in_editor = (version.rstrip("\r\n") for version in versions)
        return on_disk != in_editor and split_lines(on_disk) != split_lines(in_editor)
    return text.edited
