"""Walks the protobuf framing of a file through a small window, without decoding the fields."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO

from scip_fresh.scip.other_formats import HEAD_BYTES, other_format

MAX_FIELDS = 20_000_000
NOT_SCIP = "it is not a SCIP index"
CUT_OFF = "it is cut off"

_LENGTH_PREFIXED = 2
_FIXED_SIZES = {1: 8, 5: 4}
_LONGEST_HEADER = 20
_SMALL_READ = 1024
_LARGE_READ = 64 * 1024


class UnreadableIndexError(Exception):
    """The file cannot be read as a SCIP index. The message is the cause."""


class Wire:
    """An open file, seen as protobuf fields."""

    def __init__(self, file: FileIO, max_fields: int) -> None:
        self._file = file
        self._window = b""
        self._window_start = 0
        self._max_fields = self._fields_left = max_fields
        self.identity = self.current_identity()
        self.size = self.identity[0]

    def current_identity(self) -> tuple[int, int, int]:
        """Returns a value that changes when the file is rewritten or replaced."""
        status = os.fstat(self._file.fileno())
        return status.st_size, status.st_mtime_ns, status.st_ino

    def field(self, position: int) -> tuple[int, int, int]:
        """Returns the number of the field at `position`, and where its value starts and ends.

        The number is 0 for a field that holds a scalar: no caller wants one.
        """
        self._fields_left -= 1
        if self._fields_left < 0:
            raise UnreadableIndexError(f"it has a message of more than {self._max_fields:,} fields")
        at = position - self._window_start
        if at < 0 or at + _LONGEST_HEADER > len(self._window):
            # After a long jump the next one is likely long too, so reading ahead is waste.
            self._fill(position, _SMALL_READ if at > len(self._window) + 4096 else _LARGE_READ)
            at = 0
        window = self._window
        try:
            tag, at = (window[at], at + 1) if window[at] < 0x80 else _varint(window, at)
            kind = tag & 7
            if tag < 8:
                raise UnreadableIndexError(NOT_SCIP)
            if kind == _LENGTH_PREFIXED:
                size, at = (window[at], at + 1) if window[at] < 0x80 else _varint(window, at)
                start = self._window_start + at
                return tag >> 3, start, start + size
            if kind == 0:
                size = _varint(window, at)[1] - at
            elif kind in _FIXED_SIZES:
                size = _FIXED_SIZES[kind]
            else:
                raise UnreadableIndexError(NOT_SCIP)
        except IndexError:
            raise UnreadableIndexError(CUT_OFF) from None
        return 0, self._window_start + at, self._window_start + at + size

    def find(self, wanted: int, start: int, end: int) -> tuple[int, int]:
        """Returns the start and end of a message's first field `wanted`: empty if there is none."""
        while start < end:
            number, value_start, start = self.field(start)
            if start > end:
                raise UnreadableIndexError(NOT_SCIP)
            if number == wanted:
                return value_start, start
        return end, end

    def walk(self, start: int, end: int) -> None:
        """Checks the framing of every field of a message."""
        self.find(-1, start, end)

    def read(self, start: int, end: int) -> bytes:
        """Returns the bytes from `start` to `end`."""
        at = start - self._window_start
        if at < 0 or at + end - start > len(self._window):
            self._fill(start, end - start)
            at = 0
            if len(self._window) < end - start:
                raise UnreadableIndexError(CUT_OFF)
        return self._window[at : at + end - start]

    def _fill(self, position: int, size: int) -> None:
        self._file.seek(position)
        self._window = self._file.read(size)
        self._window_start = position


@contextmanager
def open_wire(path: str, max_fields: int = MAX_FIELDS) -> Iterator[Wire]:
    """Opens a regular file. Any failure to read it becomes an `UnreadableIndexError`."""
    try:
        with FileIO(path, opener=_open_without_blocking) as file:
            if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                raise UnreadableIndexError("it is not a regular file")
            try:
                yield Wire(file, max_fields)
            except UnreadableIndexError as error:
                file.seek(0)
                if kind := other_format(file.read(HEAD_BYTES)):
                    raise UnreadableIndexError(f"{NOT_SCIP} but {kind}") from error
                raise
    except FileNotFoundError:
        raise UnreadableIndexError("it no longer exists") from None
    except IsADirectoryError:
        raise UnreadableIndexError("it is not a regular file") from None
    except OSError as error:
        raise UnreadableIndexError(f"it cannot be read ({error.strerror})") from error


def _open_without_blocking(path: str, flags: int) -> int:
    # Opening a FIFO would wait for a writer. Windows has neither FIFOs nor the flag.
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))


def _varint(window: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while shift < 70:
        byte = window[at]
        at += 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value, at
        shift += 7
    raise UnreadableIndexError(NOT_SCIP)
