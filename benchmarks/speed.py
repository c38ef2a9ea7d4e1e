"""Times scip-fresh beside `git status` and CodeGraph: `python -m benchmarks.speed --help`."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks import serving
from benchmarks.packages import generate_packages
from benchmarks.timing import medians, note, row, run
from benchmarks.trees import configure, generate, git, source_path
from benchmarks.wire import SCIP_FRESH, Connection
from scip_fresh.inputs.stamps import Stamp, read_stamp

GIT_STATUS = ["git", "status", "--porcelain"]
CHECK = [*SCIP_FRESH, "check", "--json"]
REINDEX = [*SCIP_FRESH, "reindex"]
PARTS = ("check", "start", "events", "commands", "hints", "idle")
_QUIET_PEER = ("CODEGRAPH_NO_UPDATE_CHECK", "CODEGRAPH_NO_DOWNLOAD", "CODEGRAPH_NO_DAEMON")
_PEER_LIMIT = 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints Markdown tables. Linux only.")
    parser.add_argument("--files", type=int, nargs="*", default=[1000, 10_000, 100_000])
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--index-mb", type=int, nargs="*", default=[], help="also try these sizes")
    parser.add_argument("--monorepo", action="store_true", help="also try 50 projects")
    parser.add_argument("--packages", type=int, nargs="*", default=[], help="real monorepos' sizes")
    parser.add_argument("--real", type=Path, nargs="*", default=[], help="clones to work in")
    parser.add_argument("--idle-seconds", type=float, default=60)
    parser.add_argument("--folder", type=Path, help="keep the generated trees here, and reuse them")
    options = parser.parse_args()
    os.environ |= dict.fromkeys((*_QUIET_PEER, "DO_NOT_TRACK"), "1") | {"CODEGRAPH_TELEMETRY": "0"}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"XDG_CACHE_HOME": f"{scratch}/cache", "XDG_DATA_HOME": f"{scratch}/data"}
        folder = (options.folder or Path(scratch)).resolve()
        for files in options.files:
            _generated(folder / str(files), files, options)
        if options.monorepo:
            _monorepo(folder / "monorepo")
        for count in options.packages:
            _packages(Path(scratch), count)
        for clone in options.real:
            _real(clone.resolve())


def _generated(root: Path, files: int, options: argparse.Namespace) -> None:
    _heading(f"{files:,} files")
    generate(root, files)
    configure(root)
    run(REINDEX, root)
    status = _check(root, peer="check" in options.parts and files <= _PEER_LIMIT)
    if "start" in options.parts:
        serving.start_up(root, 9 if files <= 100_000 else 1)
    if "events" in options.parts:
        serving.events(root, files, status)
    if "idle" in options.parts:
        serving.idle(root, options.idle_seconds)
    if "commands" in options.parts:
        _commands(root, status)
    for megabytes in [0] * ("hints" in options.parts) + options.index_mb:
        configure(root, megabytes * 10**6 // files)
        run([*REINDEX, "--force"], root)
        serving.hints(root, status)


def _check(root: Path, *, peer: bool = True) -> float:
    """Prints `check` beside the yardsticks, and returns the time of `git status`."""
    commands = [GIT_STATUS, CHECK]
    if peer and shutil.which("codegraph"):
        if not (root / ".codegraph").exists():
            run(["codegraph", "init"], root)
        commands.append(["codegraph", "status", "--json"])
    status, check, *others = medians(commands, root, 9)
    note("`git status`", f"{status * 1000:,.0f} ms")
    row("`check --json`", check, status)
    for other in others:
        row("`codegraph status --json`", other, check, "`check --json`")
    return status


def _commands(root: Path, status: float) -> None:
    run([*SCIP_FRESH, "trust"], root)
    serving.during_reindex(root, status)
    git(root, "checkout", "other")
    explain = [*SCIP_FRESH, "explain", source_path(1)]
    row("`explain`, up to 5,000 files changed", medians([explain], root, 1)[0], status)
    run(REINDEX, root)
    git(root, "checkout", "main")
    row("`reindex` from a kept index", run(REINDEX, root), status)
    run([*SCIP_FRESH, "forget"], root)
    row("`check` with an audit", run(CHECK, root, [3]), status)
    serving.during_audit(root, status)
    row("`stamp --commit`", run([*SCIP_FRESH, "stamp", "--commit", "HEAD"], root), status)
    row("`stamp`", run([*SCIP_FRESH, "stamp"], root), status)


def _monorepo(root: Path) -> None:
    _heading("50 projects, 10,000 files")
    generate(root, 10_000, projects=50)
    configure(root)
    note("`reindex --force`, indexers included", f"{run([*REINDEX, '--force'], root):.1f} s")
    status = _check(root, peer=False)
    _save(root, root / "packages/p0" / source_path(0), status)


def _packages(folder: Path, count: int) -> None:
    _heading(f"{count:,} packages, with the real indexers")
    for language in ("typescript", "python"):
        generate_packages(root := folder / f"{language}-{count}", language, count)
        total, indexer = _reindex_parts(root)
        row(f"`reindex` of {language}, beyond the indexer", total - indexer, indexer, "the indexer")


def _real(root: Path) -> None:
    """Uses the real indexer. The clone must hold one project, and is left as it was."""
    _heading(root.name)
    run([*REINDEX, "--force"], root)
    status = _check(root)

    stamp = read_stamp(str(next(root.glob(".scip-fresh/stamps/*"))))
    assert isinstance(stamp, Stamp)
    note("documents", f"{len(stamp.documents):,}", stamp.tool or "")
    source = root / next(iter(stamp.documents))
    _save(root, source, status)
    original = source.read_bytes()
    source.write_bytes(original + f"\n{time.time_ns()}\n".encode())
    total, indexer = _reindex_parts(root)
    note("the indexer itself", f"{indexer * 1000:,.0f} ms")
    row("`reindex`, beyond the indexer", total - indexer, indexer, "the indexer")
    source.write_bytes(original)
    row("the indexer, beside a restore", indexer, run(REINDEX, root), "the restore")


def _reindex_parts(root: Path) -> tuple[float, float]:
    """Returns the time of one full run, and the lifetime of the indexer within it."""
    started = time.perf_counter()
    process = psutil.Popen(
        [*REINDEX, "--force"], cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    seen = []
    while process.poll() is None:
        try:
            if any(child.children() for child in process.children()):
                seen.append(time.perf_counter())
        except psutil.Error:
            continue
        time.sleep(0.01)
    return time.perf_counter() - started, seen[-1] - seen[0]


def _save(root: Path, source: Path, status: float) -> None:
    original, times = source.read_bytes(), []
    with Connection(root) as server:
        server.request("scipFresh/check", {})
        for number in range(40):
            time.sleep(0.02 + number % 7 / 300)
            source.write_bytes(original + b"\n" * (1 - number % 2))
            started = time.perf_counter()
            times.append(server.status() - started)
    row("save to status, median", sorted(times)[20], status)


def _heading(title: str) -> None:
    print(f"\n### {title}\n\n| What | Figure | Ratio |\n|---|---|---|", flush=True)


if __name__ == "__main__":
    main()
