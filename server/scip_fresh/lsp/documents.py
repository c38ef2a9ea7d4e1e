"""Keeps the diagnostics of the open files in step with their text and with the monitors."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import NamedTuple

from lsprotocol import types

from scip_fresh.lsp.connection import Connection
from scip_fresh.lsp.diagnoser import Diagnoser, Findings, Scene, Text
from scip_fresh.lsp.diagnostics import Mark, Style
from scip_fresh.lsp.folders import Folders
from scip_fresh.lsp.open_workspace import OpenWorkspace
from scip_fresh.lsp.protocol import NOT_INDEXED, DiagnosticSettings, NotIndexed

_Results = dict[str, tuple[OpenWorkspace, Findings]]

_log = logging.getLogger(__name__)


class Published(NamedTuple):
    """What the editor shows on a file."""

    marks: list[Mark]
    opened: OpenWorkspace | None


class Documents:
    """The open files. Diagnostics are worked out off the event loop, for the newest text only."""

    def __init__(self, connection: Connection, folders: Folders) -> None:
        self.published: dict[str, Published] = {}
        self._connection = connection
        self._folders = folders
        self._settings = DiagnosticSettings()
        self._texts: dict[str, Text] = {}
        self._serials = count()
        self._results: _Results = {}
        self._not_indexed = NotIndexed(uris=())
        self._diagnosers: dict[OpenWorkspace, Diagnoser] = {}
        self._worker = ThreadPoolExecutor(1)
        self._task: asyncio.Task[None] | None = None
        self._is_outdated = False

    def configure(self, settings: DiagnosticSettings) -> None:
        """Takes new settings."""
        self._settings = settings
        self.refresh()

    def put(self, uri: str, text: str, *, edited: bool) -> None:
        """Takes the text of a file that was opened or changed."""
        self._texts[uri] = Text(text, next(self._serials), edited)
        self.refresh()

    def saved(self, uri: str) -> None:
        """Notes that the editor wrote a file."""
        if uri in self._texts:
            self.put(uri, self._texts[uri].text, edited=False)

    def close(self, uri: str) -> None:
        """Forgets a file and clears its diagnostics."""
        self._texts.pop(uri, None)
        self._withdraw(uri)
        self.refresh()

    def unsaved_inputs(self, opened: OpenWorkspace) -> list[str]:
        """Returns the files with unsaved edits that a re-index of the workspace would read."""
        own = (findings for owner, findings in self._results.values() if owner is opened)
        return sorted({findings.path for findings in own if findings.is_unsaved_input})

    def refresh(self) -> None:
        """Has the diagnostics brought up to date."""
        self._is_outdated = True
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._catch_up())

    async def caught_up(self) -> None:
        """Returns once what is published reflects everything that is known."""
        if self._task:
            await asyncio.shield(self._task)

    async def _catch_up(self) -> None:
        while self._is_outdated:
            self._is_outdated = False
            texts, workspaces = dict(self._texts), self._folders.workspaces()
            encoding = self._connection.workspace.position_encoding or "utf-16"
            style = Style(self._settings, encoding, self._connection.abilities.related_information)
            scenes = {
                each: Scene(
                    each.latest.snapshot, each.spelled_path(), style, each.keeping_up.is_active
                )
                for each in workspaces
                if each.latest
            }
            try:
                work = self._worker.submit(self._diagnose, texts, scenes)
                self._results = await asyncio.wrap_future(work)
            except Exception:
                _log.exception("Diagnostics could not be worked out.")
            else:
                self._publish(texts, is_complete=len(scenes) == len(workspaces))

    def _diagnose(self, texts: dict[str, Text], scenes: dict[OpenWorkspace, Scene]) -> _Results:
        self._diagnosers = {each: self._diagnosers.get(each) or Diagnoser() for each in scenes}
        results: _Results = {}
        # A file in a workspace that lies inside another belongs to the inner one, which comes last.
        for opened in sorted(scenes, key=lambda each: len(scenes[each].snapshot.workspace)):
            found = self._diagnosers[opened].diagnose(scenes[opened], texts)
            results |= {uri: (opened, findings) for uri, findings in found.items()}
        return results

    def _publish(self, texts: dict[str, Text], *, is_complete: bool) -> None:
        wanted = {uri: Published([], None) for uri in texts if is_complete}
        wanted |= {uri: Published(f.marks, opened) for uri, (opened, f) in self._results.items()}
        for uri in self.published.keys() - wanted.keys() - self._texts.keys():
            self._withdraw(uri)
        for uri, result in wanted.items():
            # Positions in a text that has changed since would be wrong.
            if self._texts.get(uri) is texts.get(uri) and self.published.get(uri) != result:
                self.published[uri] = result
                self._send(uri, [mark.diagnostic for mark in result.marks])
        uris = sorted(uri for uri, (_, findings) in self._results.items() if findings.not_indexed)
        if self._connection.abilities.notices and tuple(uris) != self._not_indexed.uris:
            self._not_indexed = NotIndexed(uris=tuple(uris))
            self._connection.protocol.notify(NOT_INDEXED, self._not_indexed.model_dump(mode="json"))

    def _withdraw(self, uri: str) -> None:
        if self.published.pop(uri, None):
            self._send(uri, [])

    def _send(self, uri: str, diagnostics: list[types.Diagnostic]) -> None:
        params = types.PublishDiagnosticsParams(uri, diagnostics)
        self._connection.text_document_publish_diagnostics(params)
