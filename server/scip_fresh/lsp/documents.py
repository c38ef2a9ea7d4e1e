"""Keeps the diagnostics of the open files in step with their text and with the monitors."""

import asyncio
import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from lsprotocol import types

from scip_fresh.files.reading import read_file
from scip_fresh.host.uris import path_of, uri_of
from scip_fresh.lsp.diagnostics import MOST_HINTS, Marker, OpenFile
from scip_fresh.lsp.folders import Folders, OpenWorkspace
from scip_fresh.lsp.protocol import DiagnosticSettings
from scip_fresh.model.text import split_lines
from scip_fresh.workspace.navigation import Buffer, Navigator, workspace_path
from scip_fresh.workspace.snapshot import Snapshot

_log = logging.getLogger(__name__)


class Published(NamedTuple):
    """What the editor shows on a file."""

    diagnostics: list[types.Diagnostic]
    opened: OpenWorkspace | None


class _Text(NamedTuple):
    text: str
    serial: int
    edited: bool


class Documents:
    """The open files. Diagnostics are worked out off the event loop, for the newest text only."""

    def __init__(
        self, folders: Folders, publish: Callable[[types.PublishDiagnosticsParams], None]
    ) -> None:
        self.settings = DiagnosticSettings()
        self.encoding = "utf-16"
        self.published: dict[str, Published] = {}
        self.unsaved: dict[OpenWorkspace, list[str]] = {}
        self._folders = folders
        self._publish = publish
        self._texts: dict[str, _Text] = {}
        self._serials = count()
        self._navigators: dict[OpenWorkspace, Navigator] = {}
        self._worker = ThreadPoolExecutor(1)
        self._task: asyncio.Task[None] | None = None
        self._outdated = False

    def put(self, uri: str, text: str, *, edited: bool) -> None:
        """Takes the text of a file that was opened or changed."""
        self._texts[uri] = _Text(text, next(self._serials), edited)
        self.refresh()

    def saved(self, uri: str) -> None:
        """Notes that the editor wrote a file."""
        if uri in self._texts:
            self.put(uri, self._texts[uri].text, edited=False)

    def close(self, uri: str) -> None:
        """Forgets a file and clears its diagnostics."""
        self._texts.pop(uri, None)
        if self.published.pop(uri, None):
            self._publish(types.PublishDiagnosticsParams(uri, []))
        self.refresh()

    def refresh(self) -> None:
        """Has every open file's diagnostics worked out again."""
        self._outdated = True
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._catch_up())

    async def caught_up(self) -> None:
        """Returns once what is published reflects everything that is known."""
        if self._task:
            await asyncio.shield(self._task)

    async def _catch_up(self) -> None:
        while self._outdated:
            self._outdated = False
            texts, opened = dict(self._texts), self._folders.all()
            snapshots = {f: f.latest.snapshot for f in opened if f.latest}
            try:
                work = self._worker.submit(self._diagnose, texts, snapshots)
                results = await asyncio.wrap_future(work)
            except Exception:
                _log.exception("Diagnostics could not be worked out.")
                continue
            for uri, text in texts.items():
                result = results.get(uri, Published([], None))
                waiting = uri not in results and len(snapshots) < len(opened)
                # Positions in a text that has changed since would be wrong.
                if (
                    self._texts.get(uri) is text
                    and not waiting
                    and self.published.get(uri) != result
                ):
                    self.published[uri] = result
                    self._publish(types.PublishDiagnosticsParams(uri, result.diagnostics))

    def _diagnose(
        self, texts: dict[str, _Text], snapshots: dict[OpenWorkspace, Snapshot]
    ) -> dict[str, Published]:
        self._navigators = {f: self._navigators.get(f) or Navigator() for f in snapshots}
        results: dict[str, Published] = {}
        unsaved = {}
        # A file in a workspace that lies inside another belongs to the inner one.
        for opened, snapshot in sorted(snapshots.items(), key=lambda item: -len(item[1].workspace)):
            files, buffers = {}, {}
            for uri, text in texts.items():
                absolute = path_of(uri)
                if absolute and (path := workspace_path(snapshot, absolute)) is not None:
                    files[uri] = OpenFile(path, text.text, _is_unsaved(absolute, text))
                    if files[uri].unsaved:
                        buffers[path] = Buffer(f"buffer {text.serial}", _bytes_of(text.text))
            unsaved[opened] = sorted(buffers)
            for uri in files.keys() - results.keys():
                diagnostics = self._mark(opened, snapshot, files[uri], buffers)
                results[uri] = Published(diagnostics, opened)
            if self._wants_hints():
                self._navigators[opened].prepare(snapshot, [f.path for f in files.values()])
        self.unsaved = unsaved
        return results

    def _mark(
        self, opened: OpenWorkspace, snapshot: Snapshot, file: OpenFile, buffers: dict[str, Buffer]
    ) -> list[types.Diagnostic]:
        marker = Marker(file, self.settings, self.encoding)
        diagnostics = list(marker.staleness(snapshot))
        if self._wants_hints():
            workspace = opened.spelled_workspace(snapshot.workspace)
            navigator, content = self._navigators[opened], _bytes_of(file.text)
            for jump in navigator.wrong_jumps(snapshot, file.path, content, buffers, MOST_HINTS):
                unsaved = jump.reference.target in buffers
                diagnostics.append(
                    marker.hint(
                        jump, lambda path: uri_of(os.path.join(workspace, path)), unsaved=unsaved
                    )
                )
        return diagnostics

    def _wants_hints(self) -> bool:
        return self.settings.moved_definitions and self.settings.severity != "off"


def _bytes_of(text: str) -> bytes:
    return text.encode(errors="replace")


def _is_unsaved(absolute: str, text: _Text) -> bool:
    """An editor changes line ends and the byte-order mark, and may add a last newline."""
    with suppress(OSError, UnicodeDecodeError):
        versions = read_file(absolute).decode("utf-8-sig"), text.text.removeprefix("\ufeff")
        on_disk, in_editor = (version.rstrip("\r\n") for version in versions)
        return on_disk != in_editor and split_lines(on_disk) != split_lines(in_editor)
    return text.edited
