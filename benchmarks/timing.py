"""Times commands, and prints each figure as a row beside what it is measured against."""

import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path


def run(command: Sequence[str], root: Path, codes: Sequence[int] = (0,)) -> float:
    """Returns how many seconds a whole process took."""
    started = time.perf_counter()
    done = subprocess.run(command, cwd=root, capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode not in codes:
        raise SystemExit(f"{command} exited with {done.returncode}: {done.stderr.decode()}")
    return time.perf_counter() - started


def medians(commands: Sequence[Sequence[str]], root: Path, rounds: int) -> list[float]:
    """Runs the commands in turn, so that the machine's mood hits them alike, after a warm-up."""
    times = [[run(command, root, (0, 1)) for command in commands] for _ in range(rounds + 2)]
    return [statistics.median(column) for column in zip(*times[2:], strict=True)]


def percentile(times: Sequence[float], share: float) -> float:
    """Returns the time that this share of the samples stayed within."""
    return sorted(times)[min(len(times) - 1, int(len(times) * share))]


def row(what: str, seconds: float, against: float, yardstick: str = "git status") -> None:
    """Prints a time, and its ratio to a yardstick from the same run."""
    note(what, f"{seconds * 1000:,.0f} ms", f"{seconds / against:.2f}x {yardstick}")


def note(what: str, figure: str, remark: str = "") -> None:
    """Prints one row of the table."""
    print(f"| {what} | {figure} | {remark} |", flush=True)
