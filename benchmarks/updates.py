"""Times updates against the bare indexer: `python -m benchmarks.updates --help`."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.timing import note, run
from benchmarks.wholeness import tsconfig_folders
from benchmarks.wire import SCIP_FRESH, Connection, Message
from scip_fresh.indexers.catalog import recipe_named
from scip_fresh.model.names import CACHE, STAMPS
from scip_fresh.scip.reader import IndexFile
from tests.support.navigation import differences_in_detail, navigation_differences

REINDEX = [*SCIP_FRESH, "reindex"]
PARTS = ("files", "commits", "worktrees")
_WORKTREE_DISTANCE = 3
_MANIFESTS = (".json", ".toml")
_INSTALLED = ("node_modules", ".venv")


class Step(NamedTuple):
    """One re-index."""

    seconds: float
    built: str
    only_sources: bool


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints a Markdown table for each clone.")
    parser.add_argument("clones", type=Path, nargs="+", help="clean clones of one project each")
    parser.add_argument("--commits", type=int, default=100, help="how many commits to replay")
    parser.add_argument("--files", type=int, default=21, help="file changes through the server")
    parser.add_argument("--cold-files", type=int, default=5, help="and through the command line")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--verify", type=int, metavar="N", help="compare each Nth with --force")
    parser.add_argument(
        "--whole", action="store_true", help="also compare with a bare run on every tsconfig"
    )
    parser.add_argument("--verbose", action="store_true", help="print each re-index")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"XDG_CACHE_HOME": f"{scratch}/cache", "XDG_DATA_HOME": f"{scratch}/data"}
        wrong = sum(Replay(c.resolve(), Path(scratch), options).run() for c in options.clones)
    if wrong:
        raise SystemExit(f"{wrong} updated indexes did not navigate the same as a full one.")


class Replay:
    """Replays the last commits of a clone, and puts it back as it was."""

    def __init__(self, clone: Path, scratch: Path, options: argparse.Namespace) -> None:
        self._clone, self._scratch, self._options = clone, scratch, options
        if self._git("status", "--porcelain", "--untracked-files=no"):
            raise SystemExit(f"{clone} has uncommitted changes, which a replay would discard.")
        count = f"--max-count={options.commits + 1}"
        self._first, *self._commits = self._git("rev-list", "--first-parent", count, "HEAD")[::-1]
        self._steps: list[Step] = []
        self._verified = self._wrong = 0
        self._bare: list[float] = []

    def run(self) -> int:
        """Prints the table. Returns how many updates were wrong."""
        home = (self._git("branch", "--show-current") or self._commits[-1:])[0]
        try:
            self._git("checkout", "--force", self._first)
            self._full_runs()
            for part in self._options.parts:
                getattr(self, f"_time_{part}")()
        finally:
            self._git("checkout", "--force", home)
        if self._steps:
            self._row("The slowest of all those", max(step.seconds for step in self._steps))
        if self._verified:
            note("Updates compared with `--force`", str(self._verified), f"{self._wrong} wrong")
        return self._wrong

    def _full_runs(self) -> None:
        shutil.rmtree(self._clone / ".scip-fresh", ignore_errors=True)
        ours = run([*REINDEX, "--force"], self._clone, (0, 1))
        details = self._details(self._clone)
        recipe = recipe_named(details["indexer"].split()[0])
        assert recipe
        self._endings = tuple(pattern.lstrip("*") for pattern in recipe.sources)
        output = str(self._scratch / "bare.scip")
        bare = [word.replace("{output}", output) for word in recipe.command]
        print(f"\n{self._clone.name}: {details['coverage']['indexed']:,} files\n")
        print("| What | Time | Against the bare indexer |\n|---|--:|---|")
        runs = {f"`{recipe.command[0]} index`": bare}
        if self._options.whole and recipe.language == "typescript":
            runs["The same, given every tsconfig"] = bare + tsconfig_folders(self._git("ls-files"))
        for what, command in runs.items():
            self._bare.append(run(command, self._clone))
            note(what, f"{self._bare[-1]:.2f} s", f"{len(IndexFile(output).documents):,} files")
        self._row("A full run through scip-fresh", ours)

    def _time_files(self) -> None:
        changes = self._file_changes()
        with self._serving() as server:
            warm = [self._by_server(server) for _ in islice(changes, self._options.files)]
        self._median("One file's change, through the server", warm)
        cold = [self._by_command() for _ in islice(changes, self._options.cold_files)]
        self._median("One file's change, with nothing running", cold)

    def _time_commits(self) -> None:
        self._start_from(self._first)
        with self._serving() as server:
            steps = []
            for commit in self._commits:
                self._git("checkout", "--force", commit)
                steps.append(self._by_server(server))
        if times := [step.seconds for step in steps if step and step.only_sources]:
            what = f"The {len(times)} of {len(steps)} commits that change only sources; mean"
            self._row(what, statistics.mean(times))
        if times := [step.seconds for step in steps if step and not step.only_sources]:
            self._row(f"The {len(times)} that change other inputs; mean", statistics.mean(times))

    def _time_worktrees(self) -> None:
        earlier, here = self._stretch_of_edits()
        self._start_from(here)
        places = {"at the same commit": here, f"{_WORKTREE_DISTANCE} commits back": earlier}
        ignored = self._git(
            "ls-files", "--others", "--ignored", "--exclude-standard", "--directory"
        )
        for what, commit in places.items():
            tree = self._clone.with_name(f"{self._clone.name}-worktree")
            self._git("worktree", "add", "--detach", str(tree), commit)
            try:
                for folder in ignored:
                    if os.path.basename(folder := folder.rstrip("/")) in _INSTALLED:
                        shutil.copytree(self._clone / folder, tree / folder, symlinks=True)
                seconds = run(REINDEX, tree, (0, 1))
                self._row(f"A new worktree {what} ({self._details(tree)['built']})", seconds)
            finally:
                self._git("worktree", "remove", "--force", str(tree))

    def _stretch_of_edits(self) -> tuple[str, str]:
        """Returns the ends of the last few commits in a row that edit sources and no manifest."""
        stretch: list[str] = []
        for commit in reversed(self._commits):
            paths = self._git("diff", "--name-only", f"{commit}~", commit)
            if any(path.endswith(_MANIFESTS) for path in paths):
                stretch = []
            elif self._edited_in(commit):
                stretch.append(commit)
            if len(stretch) == _WORKTREE_DISTANCE:
                return f"{commit}~", stretch[0]
        raise SystemExit("Too few of these commits edit only sources. Raise --commits.")

    def _start_from(self, commit: str) -> None:
        """Indexes a commit, and drops the kept indexes, which would spare the work being timed."""
        self._git("checkout", "--force", commit)
        run(REINDEX, self._clone, (0, 1))
        shutil.rmtree(self._clone / CACHE, ignore_errors=True)

    def _file_changes(self) -> Iterator[None]:
        """Makes the commits' edits to sources, one file for each step."""
        for commit in self._commits:
            for path in self._edited_in(commit):
                self._git("checkout", commit, "--", path)
                yield

    def _edited_in(self, commit: str) -> list[str]:
        """Returns the sources that a commit edits, without any that the checkout lacks."""
        paths = self._git("diff", "--name-only", "--diff-filter=M", f"{commit}~", commit)
        return [p for p in paths if p.endswith(self._endings) and (self._clone / p).exists()]

    @contextmanager
    def _serving(self) -> Iterator[Connection]:
        with Connection(self._clone) as server:
            server.status()
            yield server

    def _by_server(self, server: Connection) -> Step | None:
        """Returns the time from the command to its answer, which follows the fresh status."""
        before = self._checked(server)
        if not before["changed"]:
            return None
        started = time.perf_counter()
        answered = server.request("workspace/executeCommand", {"command": "scipFresh.reindex"})
        return self._record(answered - started, before, self._checked(server))

    def _by_command(self) -> Step | None:
        before = self._details(self._clone)
        if not before["changed"]:
            return None
        return self._record(run(REINDEX, self._clone, (0, 1)), before, self._details(self._clone))

    def _record(self, seconds: float, before: Message, after: Message) -> Step:
        if after["changed"]:
            raise SystemExit(f"A re-index left {self._clone} stale: {after['summary']}")
        only_sources = all(change["role"] == "source" for change in before["changes"])
        self._steps.append(Step(seconds, after["built"], only_sources))
        if self._options.verbose:
            print(f"{seconds:6.2f} s  {after['built']:8} {before['summary'][-130:]}", flush=True)
        due = self._options.verify and len(self._steps) % self._options.verify == 0
        if due and after["built"] == "updated":
            self._verify(self._clone / after["path"])
        return self._steps[-1]

    def _verify(self, index: Path) -> None:
        """Compares with a full run, and then puts the updated index back for the next update."""
        stamps = self._clone / STAMPS
        updated = shutil.copy(index, self._scratch / "updated.scip")
        kept_stamps = {path: path.read_bytes() for path in stamps.iterdir()}
        run([*REINDEX, "--force"], self._clone, (0, 1))
        differences = navigation_differences(updated, index)
        self._verified += 1
        self._wrong += bool(differences)
        for difference in differences[:5]:
            print(f"Wrong at {self._git('rev-parse', 'HEAD')[0]}: {difference}")
        if self._options.verbose and (unequal := differences_in_detail(updated, index)):
            print(f"The bytes differ in {len(unequal)} places, such as {unequal[:3]}")
        for path, content in kept_stamps.items():
            path.write_bytes(content)
        os.replace(shutil.copy(updated, f"{index}.updated"), index)

    def _checked(self, server: Connection) -> Any:
        answers: list[Message] = []
        number = server.ask("scipFresh/check", {})

        def is_answer(message: Message) -> bool:
            answers.append(message)
            return message.get("id") == number

        server.until(is_answer)
        return next(iter(answers[-1]["result"]["report"]["details"].values()))

    def _details(self, folder: Path) -> Any:
        report = subprocess.run([*SCIP_FRESH, "check", "--json"], cwd=folder, capture_output=True)
        return next(iter(json.loads(report.stdout)["details"].values()))

    def _median(self, what: str, steps: list[Step | None]) -> None:
        if times := [step.seconds for step in steps if step]:
            self._row(f"{what}; median of {len(times)}", statistics.median(times))

    def _row(self, what: str, seconds: float) -> None:
        ratios = (bare / seconds for bare in self._bare)
        remarks = (f"{r:.1f}x as fast" if r >= 1 else f"{1 / r:.2f}x as long" for r in ratios)
        note(what, f"{seconds:.2f} s", "; ".join(remarks))

    def _git(self, *arguments: str) -> list[str]:
        command = ["git", "-c", "core.quotePath=false", *arguments]
        done = subprocess.run(command, cwd=self._clone, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"{command} failed: {done.stderr}")
        return done.stdout.splitlines()


if __name__ == "__main__":
    main()
