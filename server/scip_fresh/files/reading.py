"""Reads whole files and folders, within limits, and never waits on a pipe or a device."""

import errno
import os
from typing import Literal

from scip_fresh.host.files import open_regular

MAX_TEXT_BYTES = 256 << 20

Kind = Literal["", "file", "folder"]


def read_file(path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
    """Returns the content of a regular file of at most `limit` bytes. Raises OSError."""
    file, status = open_regular(path)
    with file:
        if status.st_size > limit:
            raise OSError(errno.EFBIG, f"it is larger than {limit >> 20} MiB")
        return file.read(status.st_size)


def content_of(path: str, limit: int = MAX_TEXT_BYTES) -> bytes | None:
    """Returns what `read_file` does, or None if that cannot be had."""
    try:
        return read_file(path, limit)
    except OSError:
        return None


def names_in(folder: str) -> list[str]:
    """Returns the sorted names in a folder, or none if it cannot be listed."""
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def paths_in(workspace: str, folder: str) -> list[str]:
    """Returns the entries of a workspace's folder, as workspace paths."""
    names = names_in(os.path.join(workspace, folder))
    return [f"{folder}/{name}" for name in names] if folder else names


def names_with(folder: str, endings: tuple[str, ...]) -> list[str]:
    """Returns the names that end in one of these ways. `/name` asks for a subfolder's file."""
    inner = [ending for ending in endings if ending.startswith("/")]
    return [
        name
        for name in names_in(folder)
        if name.endswith(endings) or any(os.path.isfile(f"{folder}/{name}{end}") for end in inner)
    ]


def kind_of(path: str) -> Kind:
    """Returns what lies at a path, following links."""
    return "folder" if os.path.isdir(path) else "file" if os.path.exists(path) else ""


def has_content(path: str) -> bool:
    """Returns whether there is a file here that is not empty."""
    try:
        return os.path.getsize(path) > 0
    except (OSError, ValueError):
        return False
