"""The editor's folders, grouped by the workspace that each lies in."""

from collections.abc import Callable
from typing import NamedTuple

from pygls.exceptions import JsonRpcInvalidParams

from scip_fresh.host.uris import path_of
from scip_fresh.lsp.open_workspace import OpenWorkspace, workspace_of
from scip_fresh.model.text import sanitise


class Place(NamedTuple):
    """Some of the editor's folders, all in one workspace."""

    opened: OpenWorkspace
    uris: list[str]


class Folders:
    """Folders in the same workspace share one scan and one watcher."""

    def __init__(self, open_workspace: Callable[[str], OpenWorkspace]) -> None:
        self._open_workspace = open_workspace
        self._workspaces: list[OpenWorkspace] = []

    def workspaces(self) -> list[OpenWorkspace]:
        """Returns the workspaces, in the order that they were opened."""
        return list(self._workspaces)

    def places(self, uri: object) -> list[Place]:
        """Returns the folder that a request names or, if it names none, every folder."""
        if not self._workspaces:
            raise JsonRpcInvalidParams("No folder is open. Open one, then try again.")
        if uri is None:
            return [Place(opened, list(opened.uris)) for opened in self._workspaces]
        if found := self._find(str(uri)):
            return [found]
        raise JsonRpcInvalidParams(f"{sanitise(str(uri))} is not an open workspace folder.")

    def add(self, uri: str) -> None:
        """Opens a folder, unless it is not on this machine's disk."""
        folder = path_of(uri)
        if folder is None or self._find(uri):
            return
        workspace = workspace_of(folder)
        opened = next((known for known in self._workspaces if known.path == workspace), None)
        if opened is None:
            self._workspaces.append(opened := self._open_workspace(folder))
        opened.uris.append(uri)
        opened.announce()

    def move(self, uri: str) -> None:
        """Puts an open folder with the workspace that it lies in now."""
        if self._find(uri):
            self.remove(uri)
            self.add(uri)

    def remove(self, uri: str) -> None:
        """Closes a folder."""
        if found := self._find(uri):
            opened, [known] = found
            opened.uris.remove(known)
            if opened.uris:
                opened.announce()
            else:
                opened.close()
                self._workspaces.remove(opened)

    def _find(self, uri: str) -> Place | None:
        """Returns the folder by the URI that it was opened with, which may be spelled otherwise."""
        for opened in self._workspaces:
            for known in opened.uris:
                if path_of(known) == path_of(uri):
                    return Place(opened, [known])
        return None
