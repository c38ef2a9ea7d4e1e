"""Times the language server on a generated tree."""

import shutil
import statistics
import time
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from benchmarks.timing import note, percentile, row
from benchmarks.trees import git, source_path, source_text
from benchmarks.wire import BARE_PYGLS, Connection, Message

_PAUSE = 0.02


def start_up(root: Path, rounds: int) -> None:
    """Times spawn to first verdict, beside a server that does nothing."""
    bare, ours = [], []
    for _ in range(rounds):
        with Connection(root, BARE_PYGLS) as server:
            bare.append(server.initialized - server.spawned)
        with Connection(root) as server:
            ours.append(server.status() - server.spawned)
    row("spawn to first verdict", statistics.median(ours), statistics.median(bare), "bare pygls")


def events(root: Path, files: int, status: float) -> None:
    """Times each kind of change, from its end to the status that shows it."""
    with Connection(root) as server:
        server.request("scipFresh/check", {})
        saves = [_save(server, root, number * 7919 % files) for number in range(150)]
        times = [seconds for pair in saves for seconds in pair]
        row("save to status, median", statistics.median(times), status)
        row("save to status, p99", percentile(times, 0.99), status)
        rested = [_save(server, root, number, pause=2.2) for number in range(3)]
        row("save after a quiet spell", statistics.median(chain(*rested)), status)
        for what, name in (("file", "src/area0/new{}.ts"), ("folder", "src/new{}/a/b.ts")):
            times = [_create(server, root / name.format(number)) for number in range(9)]
            row(f"new {what} to status", statistics.median(times), status)
        row("commit to status", statistics.median(_commit(server, root) for _ in range(5)), status)
        _checkout(server, root, min(files, 5000), status)
        rescans = (server.ask("scipFresh/check", {}) for _ in range(5))
        row("request during a rescan, p99", _requests(server, root, rescans), status)
        note("server's peak memory", f"{server.peak_megabytes():.0f} MB")


def during_reindex(root: Path, status: float) -> None:
    """Times requests while the server rebuilds the index."""
    with Connection(root) as server:
        server.request("scipFresh/check", {})
        command = {"command": "scipFresh.reindex", "arguments": [{"force": True}]}
        running = server.ask("workspace/executeCommand", command)
        row("request during a re-index, p99", _requests(server, root, [running]), status)
        note("server's peak memory, with a re-index", f"{server.peak_megabytes():.0f} MB")


def during_audit(root: Path, status: float) -> None:
    """Times requests while the server audits an index that has no stamp."""
    with Connection(root) as server:
        server.status()
        auditing = server.ask("scipFresh/check", {})
        row("request during an audit, p99", _requests(server, root, [auditing]), status)
        note("server's peak memory, with an audit", f"{server.peak_megabytes():.0f} MB")


def hints(root: Path, status: float) -> None:
    """Times the hints of newly opened files, each of whose targets has just moved."""
    times = []
    with Connection(root) as server:
        server.request("scipFresh/check", {})
        for number in range(0, 1000, 100):
            (root / source_path(number)).write_text("\n" + source_text(number))
        server.status()
        for number in range(1, 1000, 100):
            uri = (root / source_path(number)).as_uri()
            item = {
                "uri": uri,
                "languageId": "typescript",
                "version": 1,
                "text": source_text(number),
            }
            started = time.perf_counter()
            server.notify("textDocument/didOpen", {"textDocument": item})
            arrived = server.until(lambda message: message.get("params", {}).get("diagnostics"))
            times.append(arrived - started)
        size = f"{(root / 'index.scip').stat().st_size / 1e6:,.0f} MB index"
        row(f"first file's hints, {size}", times[0], status)
        row(f"later files' hints, {size}", statistics.median(times[1:]), status)
        note(f"server's peak memory, {size}", f"{server.peak_megabytes():.0f} MB")
    git(root, "restore", ".")


def idle(root: Path, seconds: float) -> None:
    """Measures the processor time of an idle server, and its growth over 10,000 events."""
    with Connection(root) as server:
        server.request("scipFresh/check", {})
        time.sleep(2)
        before = sum(server.process.cpu_times()[:4])
        time.sleep(seconds)
        used = sum(server.process.cpu_times()[:4]) - before
        note("idle server, git included", f"{used / seconds:.2%} of a core", f"over {seconds:g} s")
        sizes = []
        for number in range(5500):
            _save(server, root, number % 1000, pause=0)
            sizes.append(server.process.memory_info().rss / 2**20)
        note("growth over 10,000 events", f"{sizes[-1] - sizes[499]:+.1f} MB")


def _save(server: Connection, root: Path, number: int, pause: float = _PAUSE) -> list[float]:
    times = []
    for prefix, state in (("\n", "stale"), ("", "fresh")):
        time.sleep(pause * (1 + number % 7 / 7))  # Keeps out of step with the watcher.
        (root / source_path(number)).write_text(prefix + source_text(number))
        started = time.perf_counter()
        times.append(_reaches(server, state) - started)
    return times


def _reaches(server: Connection, state: str) -> float:
    return server.status(lambda details: details["state"] == state)


def _create(server: Connection, path: Path) -> float:
    time.sleep(5 * _PAUSE)
    new_folder = not path.parent.exists()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("export {};\n")
    started = time.perf_counter()
    seconds = _reaches(server, "stale") - started
    shutil.rmtree(path.parents[1]) if new_folder else path.unlink()
    _reaches(server, "fresh")
    return seconds


def _commit(server: Connection, root: Path) -> float:
    (root / source_path(3)).write_text("\n" + source_text(3))
    _reaches(server, "stale")
    git(root, "commit", "--all", "--message=edit")
    started = time.perf_counter()
    seconds = server.status(lambda details: "behind" in details["summary"]) - started
    git(root, "reset", "--hard", "start")
    _reaches(server, "fresh")
    return max(seconds, 0)


def _checkout(server: Connection, root: Path, changed: int, status: float) -> None:
    def final(details: Message) -> bool:
        return bool(details["changed"] == changed and "behind" in details["summary"])

    server.request("scipFresh/check", {})
    seen = server.statuses
    git(root, "checkout", "other")
    started = time.perf_counter()
    row(f"checkout of {changed:,} files to final status", server.status(final) - started, status)
    note("statuses during that checkout", str(server.statuses - seen))
    git(root, "checkout", "main")
    _reaches(server, "fresh")


def _requests(server: Connection, root: Path, background: Iterable[int]) -> float:
    """Returns the p99 of code-action requests, sent until each `background` one is answered."""
    start = {"line": 0, "character": 0}
    params = {
        "textDocument": {"uri": (root / source_path(0)).as_uri()},
        "range": {"start": start, "end": start},
        "context": {"diagnostics": []},
    }
    times: list[float] = []
    answered: set[object] = set()

    def answer_arrives(message: Message) -> bool:
        answered.add(message.get("id"))
        return number in answered

    for slow in background:
        while slow not in answered:
            started, number = time.perf_counter(), server.ask("textDocument/codeAction", params)
            times.append(server.until(answer_arrives) - started)
            time.sleep(0.003)
    return percentile(times, 0.99)
