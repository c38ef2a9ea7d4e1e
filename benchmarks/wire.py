"""A bare protocol client that notes when each message arrives, and adds no delay of its own."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import psutil

Message = dict[str, Any]
SCIP_FRESH = [str(Path(sys.executable).with_name("scip-fresh"))]
BARE_PYGLS = [
    sys.executable,
    "-c",
    "from pygls.lsp.server import LanguageServer; LanguageServer('bare', '1').start_io()",
]
_PATIENCE = 900


class Connection:
    """A server that was just spawned and sent `initialize`."""

    def __init__(self, root: Path, command: list[str] | None = None) -> None:
        self.spawned = time.perf_counter()
        pipe = subprocess.PIPE
        self._child = subprocess.Popen(command or [*SCIP_FRESH, "server"], stdin=pipe, stdout=pipe)
        self.process = psutil.Process(self._child.pid)
        self._inbox: SimpleQueue[tuple[float, Message]] = SimpleQueue()
        self._ids = count()
        threading.Thread(target=self._read, daemon=True).start()
        self.statuses = 0
        self.initialized = self.request(
            "initialize", {"rootUri": root.as_uri(), "capabilities": {}}
        )
        self.notify("initialized", {})

    def __enter__(self) -> "Connection":
        return self

    def __exit__(self, *error: object) -> None:
        self._child.kill()
        self._child.wait()

    def notify(self, method: str, params: object) -> None:
        """Sends a notification."""
        self._send({"method": method, "params": params})

    def ask(self, method: str, params: object) -> int:
        """Sends a request, and returns its id."""
        number = next(self._ids)
        self._send({"id": number, "method": method, "params": params})
        return number

    def request(self, method: str, params: object) -> float:
        """Sends a request, and returns when its answer arrived."""
        number = self.ask(method, params)
        return self.until(lambda message: message.get("id") == number)

    def until(self, wanted: Callable[[Message], object]) -> float:
        """Returns when the next wanted message arrived."""
        while True:
            moment, message = self._inbox.get(timeout=_PATIENCE)
            self.statuses += message.get("method") == "scipFresh/status"
            if wanted(message):
                return moment

    def status(self, wanted: Callable[[Message], object] = bool) -> float:
        """Returns when the next status arrived whose first index's details are wanted."""
        return self.until(
            lambda message: (
                message.get("method") == "scipFresh/status"
                and wanted(next(iter(message["params"]["report"]["details"].values())))
            )
        )

    def peak_megabytes(self) -> float:
        """Returns the most memory that the server has held. Linux only."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024

    def _send(self, message: Message) -> None:
        assert self._child.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._child.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._child.stdin.flush()

    def _read(self) -> None:
        stream = self._child.stdout
        assert stream
        while header := stream.readline():
            while stream.readline().strip():
                pass
            body = stream.read(int(header.split()[1]))
            self._inbox.put((time.perf_counter(), json.loads(body)))
