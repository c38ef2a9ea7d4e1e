"""Finds the program to run, and the files that say which version of it that is."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from scip_fresh.files.paths import upwards
from scip_fresh.host.programs import which

_RUSTUP_SECONDS = 10


class Program(NamedTuple):
    """An executable, and the files whose digests identify it."""

    path: str
    identity: tuple[str, ...]


def local_folders(workspace: str, root: str, local_bin: str) -> list[str]:
    """Returns where the project and the folders above it keep their own programs, nearest first."""
    return [str(Path(workspace, folder, local_bin)) for folder in upwards(root) if local_bin]


def locate(name: str, cwd: str, first: list[str]) -> str | None:
    """Looks in the folders `first`, then on PATH. A name with a slash is relative to `cwd`."""
    return next(_candidates(name, cwd, first), None)


def find_program(name: str, cwd: str, first: list[str], package: str = "") -> Program | None:
    """Returns what `locate` does, but passes over a tool that rustup has not installed."""
    for program in programs_in_order(name, cwd, first, package):
        rustup = rustup_behind(program.path)
        if rustup is None:
            return program
        if real := _ask_rustup(rustup, Path(program.path).stem, cwd):
            return Program(program.path, (program.path, real))
    return None


def programs_in_order(name: str, cwd: str, first: list[str], package: str) -> Iterator[Program]:
    """Yields each program of this name, starting with that of `locate`. It runs nothing."""
    for path in _candidates(name, cwd, first):
        yield Program(path, (path, *_manifest(path, package)))


def _candidates(name: str, cwd: str, first: list[str]) -> Iterator[str]:
    on_path = (entry.strip('"') for entry in os.get_exec_path())
    folders = [cwd] if os.path.dirname(name) else [*first, *on_path]
    return filter(None, (which(name, [folder]) for folder in folders))


def _manifest(path: str, package: str) -> list[str]:
    """The executable of a package is often a launcher that stays the same across versions."""
    folder = Path(path).parent
    real = Path(path).resolve()
    candidates = [p / "package.json" for p in real.parents if "node_modules" in p.parent.parts]
    if package:
        # These paths stay valid when an upgrade moves the files that a link points to.
        candidates[:0] = [
            folder.parent / package / "package.json",
            folder.parent / package / "composer.json",
            folder / "node_modules" / package / "package.json",
        ]
    return [str(candidate) for candidate in candidates if os.path.isfile(candidate)][:1]


def rustup_behind(path: str) -> str | None:
    """Returns rustup if this is the link to it that stands for a tool, installed or not."""
    rustup = which("rustup", [os.path.dirname(path)], batch_files=False)
    return rustup if rustup and rustup != path and os.path.samefile(rustup, path) else None


def _ask_rustup(rustup: str, tool: str, cwd: str) -> str:
    try:
        return subprocess.run(
            [rustup, "which", tool],
            cwd=cwd,
            env={**os.environ, "RUSTUP_AUTO_INSTALL": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=_RUSTUP_SECONDS,
            check=True,
        ).stdout.strip()
    except (OSError, subprocess.SubprocessError):
        return ""
