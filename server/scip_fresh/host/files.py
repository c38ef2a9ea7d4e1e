"""How each platform opens, renames, names and watches files."""

import os
import stat
import sys
import time
from contextlib import suppress
from io import FileIO
from typing import IO

STAT_SEES_EVERY_WRITE = sys.platform != "win32"
"""Windows reports no change time, so there a restored mtime would hide an edit."""

WATCHES_WHOLE_TREES = sys.platform in ("darwin", "win32")
"""Elsewhere each folder costs a watch, so ignored trees must be left out."""

OUTPUT_ENCODING = "utf-8" if sys.platform == "win32" else None
"""Windows would encode piped output in a legacy code page. Elsewhere the locale is right."""

_ACCESS_DENIED, _SHARING_VIOLATION = 5, 32
_READ = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def open_regular(path: str) -> tuple[FileIO, os.stat_result]:
    """Opens a regular file. Anything else, such as a pipe or a device, counts as not found."""
    try:
        regular = stat.S_ISREG(os.stat(path).st_mode)
    except (NotADirectoryError, ValueError):
        regular = False
    if not regular:
        raise FileNotFoundError(path)
    descriptor = os.open(path, _READ)
    return FileIO(descriptor), os.fstat(descriptor)


def unnamed_file() -> IO[bytes]:
    """Returns a temporary file for a child's input or output.

    Unlike a pipe, it lets the child run to its end while this process is busy.
    """
    if hasattr(os, "memfd_create"):
        return open(os.memfd_create("scip-fresh"), "r+b", buffering=0)
    import tempfile

    return tempfile.TemporaryFile(buffering=0)


def replace(source: str, destination: str) -> None:
    """Renames over a file. Windows refuses while a reader has it open, so wait there a little."""
    for _ in range(50 if sys.platform == "win32" else 0):
        try:
            return os.replace(source, destination)
        except PermissionError:
            time.sleep(0.1)
    return os.replace(source, destination)


def is_held_open(error: OSError) -> bool:
    """Returns whether Windows refused to rename or remove a file because a program has it open."""
    code = getattr(error, "winerror", None)
    # A rename over an open file is "denied", as is one over a folder or a read-only file.
    replaced = error.filename2 or ""
    is_writable = os.path.isfile(replaced) and os.access(replaced, os.W_OK)
    return code == _SHARING_VIOLATION or (code == _ACCESS_DENIED and is_writable)


def relative(path: str, root: str) -> str:
    """Returns `path` relative to `root`, with `/`. On another drive it stays absolute."""
    try:
        result = os.path.relpath(path, root)
    except ValueError:
        result = path
    return "" if result == "." else result.replace(os.sep, "/")


def links_on_the_way(path: str) -> set[str]:
    """Returns the real path of each link that is passed in resolving an absolute path."""
    links: set[str] = set()
    pending = [path]
    while pending:
        folder, name = os.path.split(pending.pop())
        if name:
            pending.append(folder)
            with suppress(OSError, ValueError):  # Most are not links.
                target = os.readlink(os.path.join(folder, name))
                if (link := os.path.join(os.path.realpath(folder), name)) not in links:
                    links.add(link)
                    pending.append(os.path.join(folder, target).rstrip(os.sep))
    return links


def as_git_spells(name: str) -> str:
    """Returns a path from the file system as git lists it. On macOS git composes accents."""
    if sys.platform == "darwin":
        import unicodedata

        name = unicodedata.normalize("NFC", name)
    return name.replace(os.sep, "/")


def is_being_written(path: str) -> bool:
    """Returns whether a process has the file open for writing. Only Linux says so."""
    if sys.platform == "linux":
        import glob

        real = os.path.realpath(path)
        for link in glob.iglob("/proc/[0-9]*/fd/*"):
            with suppress(OSError):
                if os.readlink(link) == real and os.lstat(link).st_mode & stat.S_IWUSR:
                    return True
    return False
