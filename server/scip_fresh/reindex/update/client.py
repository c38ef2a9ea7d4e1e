"""Talks to an adapter that stays loaded. `indexers/node/harness.js` is the other end."""

import json
import os
import re
import subprocess
import threading
from array import array
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any

from scip_fresh.host.programs import runnable
from scip_fresh.indexers.job import Launch
from scip_fresh.indexers.node.launch import Order
from scip_fresh.indexers.trace import NodeTrace, traced
from scip_fresh.model.coverage import ReportedGap
from scip_fresh.model.text import sanitise
from scip_fresh.reindex.update.facts import CannotUpdateError

_TICK = 0.1
_TAIL_BYTES = 64 << 10
_EXIT_SECONDS = 5
_ERROR_LINE = re.compile(r"^(?:\w*Error|FATAL ERROR)\b[^\r\n]*", re.MULTILINE)
_NO_TRACE_FILE = os.path.join(os.devnull, "none")
"""A warm process sends its trace in a reply. It writes none where there is no such folder."""


Place = tuple[str, int, int]
"""An index file, and where one of its documents starts and ends."""


class Client:
    """One process of the harness. It ends when it is closed, or when this process ends."""

    def __init__(self, launch: Launch, folder: str) -> None:
        self.waiting: Callable[[str], None] = lambda doing: None
        """Called often while a reply is awaited. It may raise, after which only `close` works."""
        self.memory = 0
        """How many bytes the process held at the end of its last update."""
        self.largest_wave = 0
        """The most documents that it has been asked for at once."""
        self.output = b""
        """The end of what the indexer has printed."""
        self._replies: SimpleQueue[bytes | None] = SimpleQueue()
        try:
            self._process = subprocess.Popen(
                runnable(launch.argv[:-1]),  # With no order to carry out, the harness stays warm.
                cwd=folder,
                env=traced(launch.env, _NO_TRACE_FILE),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise CannotUpdateError(f"the adapter could not be started: {error}") from error
        self.process_id = self._process.pid
        self._log_reader = _in_thread(self._read_output, self._process.stderr)
        _in_thread(self._read_replies, self._process.stdout)

    def index_all(self, order: Order) -> NodeTrace:
        """Has the order carried out as a full run. Returns what the process has read."""
        self._send({"do": "all", "order": order})
        reply = self._receive("")
        self.memory, self.largest_wave = reply["memory"], len(order["job"]["sources"])
        trace: NodeTrace = reply["trace"]
        return trace

    def refresh(
        self,
        order: Order,
        changed: Collection[str],
        *,
        added: Collection[str],
        removed: Collection[str],
        previous: Collection[str],
    ) -> tuple[list[str], list[str]]:
        """Says what has changed. Returns the other documents that are due, and all documents."""
        kinds = {"changed": sorted(changed), "added": sorted(added), "removed": sorted(removed)}
        self._send({"do": "refresh", "order": order, "previous": list(previous), **kinds})
        reply = self._receive("Loading the project")
        return reply["others"], reply["documents"]

    def index(
        self, paths: Sequence[str], earlier: Mapping[str, Place], keys: Iterable[int], output: str
    ) -> dict[str, Sequence[int]]:
        """Writes these files' documents to `output`. `keys` are more that have changed.

        A document may keep parts of its earlier one. Returns the keys that those parts rest on.
        """
        self.largest_wave = max(self.largest_wave, len(paths))
        changed = array("Q", keys).tobytes().hex()
        request = {"paths": paths, "earlier": list(earlier.items()), "keys": changed}
        self._send({"do": "index", "output": output, **request})
        assumed = self._receive("")
        return {path: array("Q", bytes.fromhex(words)) for path, words in assumed.items()}

    def finish(self, old_gaps: list[ReportedGap]) -> tuple[list[ReportedGap], NodeTrace]:
        """Returns the gaps, and what the process has read since the last update."""
        self._send({"do": "finish", "gaps": old_gaps})
        reply = self._receive("Finishing")
        self.memory = reply["memory"]
        return reply["gaps"], reply["trace"]

    def is_alive(self) -> bool:
        """Returns whether the process is still there."""
        return self._process.poll() is None

    def close(self) -> None:
        """Ends the process, whatever it is doing."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_EXIT_SECONDS)
        self._process.kill()
        self._process.wait()

    def _send(self, request: Mapping[str, object]) -> None:
        assert self._process.stdin
        with suppress(OSError):  # If the process has died, the missing reply will say so.
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()

    def _receive(self, doing: str) -> Any:
        while True:
            self.waiting(doing or self._last_line())
            with suppress(Empty):
                if (reply := self._replies.get(timeout=_TICK)) is not None:
                    return json.loads(reply)
                self._log_reader.join(_EXIT_SECONDS)
                raise CannotUpdateError(f"the adapter stopped{self._last_error()}")

    def _last_line(self) -> str:
        return self.output.rstrip().rpartition(b"\n")[2].decode(errors="replace")

    def _last_error(self) -> str:
        errors = _ERROR_LINE.findall(self.output.decode(errors="replace"))
        return f" with {sanitise(errors[-1], 200)}" if errors else ""

    def _read_replies(self, pipe: IO[bytes]) -> None:
        with pipe:
            while (reply := pipe.readline()).endswith(b"\n"):
                self._replies.put(reply)
        self._replies.put(None)

    def _read_output(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), _TAIL_BYTES):
                self.output = (self.output + chunk)[-_TAIL_BYTES:]


def _in_thread(read: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> threading.Thread:
    thread = threading.Thread(target=read, args=(pipe,), name="adapter", daemon=True)
    thread.start()
    return thread
