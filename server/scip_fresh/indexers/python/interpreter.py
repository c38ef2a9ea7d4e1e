"""Tells which Python a project with no virtual environment is indexed with, without running it.

Planning and checks both ask here, so a check knows what a rebuild would use.
"""

import json
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from scip_fresh.files.digests import digest_bytes
from scip_fresh.files.reading import content_of, names_in
from scip_fresh.host.hooks import is_started_by_git
from scip_fresh.host.programs import which

SERVES_AN_EDITOR = threading.Event()
"""Set in the language server, whose PATH is whatever the editor happened to inherit."""

_MANAGER_VARIABLES = ("PYENV_VERSION", "ASDF_PYTHON_VERSION", "MISE_PYTHON_VERSION", "MISE_ENV")
_FILES_OF_MANY_TOOLS = (".tool-versions", "mise.toml", ".mise.toml", ".config/mise/config.toml")
MANAGER_FILES = (".python-version", *_FILES_OF_MANY_TOOLS)
"""Through these, a project tells a version manager which Python to start."""
_TOOL_RECEIPTS = ("uv-receipt.toml", "pipx_metadata.json")
_MOST_LAUNCHERS = 32


class Interpreters:
    """Chooses one index's Python from PATH, and from what earlier plans have noted."""

    def __init__(self, folder: str, notes: bytes | None = None) -> None:
        self._folder = folder
        try:
            noted = json.loads(notes or b"")
            self._last = str(noted["program"])
            self._last_path = [str(entry) for entry in noted["path"]]
            self._started = {str(key): str(home) for key, home in noted["started"].items()}
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            self._last, self._last_path, self._started = "", [], {}
        first = python_in(_path_now())
        last = python_in([os.path.dirname(self._last)]) if self._last else None
        self._is_off_path = bool(last) and self._is_merely_poorer(first)
        """Whether the last plan's Python stays in use, although this PATH lacks it."""
        self.program = last if self._is_off_path else first

    def identity(self) -> str:
        """Returns a path that is the same for each spelling of the Python, or "" if it is none."""
        if self.program is None:
            return ""
        launcher = self._launcher(self.program)
        return self._started.get(launcher, launcher)

    def path_variable(self) -> dict[str, str]:
        """Returns the PATH under which another program finds this Python, unless ours will do."""
        if self.program is None or self.program == python_in(os.get_exec_path()):
            return {}
        folder = os.path.dirname(in_its_real_folder(self.program))
        return {"PATH": os.pathsep.join([folder, *os.get_exec_path()])}

    def note_answer(self, executable: str) -> None:
        """Takes in which Python answered when the program was run. A launcher starts another."""
        if self.program and executable:
            launcher = self._launcher(self.program)
            self._started.pop(launcher, None)
            self._started[launcher] = _home_of(executable)

    def notes(self) -> bytes:
        """Returns what the next `Interpreters` is to be given."""
        program, path = self._last, self._last_path
        if self.program and not self._is_off_path:
            program, path = self.program, _path_now()
        started = dict(list(self._started.items())[-_MOST_LAUNCHERS:])
        return json.dumps({"program": program, "path": path, "started": started}).encode()

    def _is_merely_poorer(self, first: str | None) -> bool:
        """Returns whether PATH has lost the last Python, and has brought no other to the front."""
        own, lost = os.path.dirname(self._last), set(self._last_path).difference(_path_now())
        if own not in lost or first is None:
            return own in lost
        # Someone who takes only that folder off PATH, as `deactivate` does, means the next Python.
        is_meant = lost == {own} and not (SERVES_AN_EDITOR.is_set() or is_started_by_git())
        return os.path.dirname(first) in self._last_path and not is_meant

    def _launcher(self, program: str) -> str:
        """Returns a name for the program together with all that steers it."""
        if os.path.basename(os.path.dirname(program)) != "shims":
            return _home_of(program)
        state = digest_bytes(repr(list(_manager_state(program, self._folder))).encode())
        return f"{os.path.realpath(os.path.dirname(program))} (settings {state[:12]})"


def python_in(folders: list[str]) -> str | None:
    """Returns the Python that a shell would start if these folders were its PATH."""
    # On Windows, `python3` is most often a stub that opens the Microsoft Store.
    names = ("python", "python3") if os.name == "nt" else ("python3", "python")
    return next(filter(None, (which(name, folders) for name in names)), None)


def in_its_real_folder(program: str) -> str:
    """Returns a path that means the same in a child, as one through `/proc/self` would not."""
    folder, name = os.path.split(program)
    return os.path.join(os.path.realpath(folder), name)


def prefix_of(program: str) -> str:
    """Returns the folder that would be the virtual environment of this Python."""
    return os.path.dirname(os.path.dirname(program))


def is_virtual(program: str) -> bool:
    """Returns whether this is the Python of a virtual environment."""
    return os.path.isfile(os.path.join(prefix_of(program), "pyvenv.cfg"))


def _home_of(program: str) -> str:
    """The Python of a virtual environment is a link to one that has other packages."""
    return os.path.realpath(prefix_of(program) if is_virtual(program) else program)


def _path_now() -> list[str]:
    folders = [os.path.normpath(entry.strip('"')) for entry in os.get_exec_path() if entry]
    ours = os.path.dirname(sys.executable) if _is_only_for_scip_fresh(Path(sys.prefix)) else None
    return [folder for folder in folders if folder != ours]


def _is_only_for_scip_fresh(prefix: Path) -> bool:
    """pre-commit, uvx and pipx put the environment that they made for a tool first on PATH."""
    has_receipt = any(map(os.path.exists, (prefix / name for name in _TOOL_RECEIPTS)))
    return has_receipt or prefix.name.startswith("py_env-") or prefix.parent.match("archive-v*")


def _manager_state(shim: str, folder: str) -> Iterator[object]:
    """Yields what pyenv, asdf or mise chooses by. Which Python it then starts is observed."""
    yield from (os.environ.get(name) or None for name in _MANAGER_VARIABLES)
    manager = prefix_of(shim)
    yield content_of(os.path.join(manager, "version"))
    yield from (names_in(os.path.join(manager, each)) for each in ("versions", "installs/python"))
    for above in (folder, *map(str, Path(folder).parents), os.path.expanduser("~")):
        yield from (content_of(os.path.join(above, ".python-version")) or b"").split()
        for name in _FILES_OF_MANY_TOOLS:
            lines = (content_of(os.path.join(above, name)) or b"").splitlines()
            yield from (line for line in lines if b"python" in line)
