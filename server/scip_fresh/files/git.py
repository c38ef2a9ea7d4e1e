"""Read-only questions to git. Every failure is an answer: unavailable, and why."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from scip_fresh.host.files import unnamed_file
from scip_fresh.host.hooks import REPOSITORY_VARIABLES
from scip_fresh.host.programs import which
from scip_fresh.model.text import sanitise

TIMEOUT = 120.0
SUBMODULE = "160000"
SYMLINK = "120000"

_BLOBS_AT_ONCE = 500
# `ls-files -t` starts each row with a tag. Untracked files have `?`, and come first.
_TRACKED_ROW = re.compile(r"(?<![^\0])[^?]")
_PATH_COLUMN = re.compile(r"\t([^\0]++)")
_MIDWAY = (
    "rebase-merge",
    "rebase-apply",
    "MERGE_HEAD",
    "BISECT_START",
    "CHERRY_PICK_HEAD",
    "REVERT_HEAD",
)
_PASSIVE = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # Stops the lazy fetch in a git that predates the line above.
    "GIT_LFS_SKIP_SMUDGE": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "0",
    "LC_ALL": "C",
}


class Unavailable(NamedTuple):
    """Git could not answer, because of `reason`."""

    reason: str


class Head(NamedTuple):
    """Where HEAD points."""

    commit: str | Unavailable
    branch: str | None


class Entry(NamedTuple):
    """A file or submodule in a commit."""

    mode: str
    id: str


class Files(NamedTuple):
    """The files of a work tree."""

    tracked: list[str]
    untracked: list[str]
    """Those that are not ignored. A nested repository ends in `/`."""
    submodules: list[str]
    """The tracked paths that are repositories, with or without a `.gitmodules`."""
    links: list[str]
    """The tracked paths that are links."""


class Git:
    """Asks git about the repository that holds `folder`. It takes no lock and runs no hook."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def head(self) -> Head:
        """Returns HEAD's commit and branch."""
        answer = self._text("rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--")
        if isinstance(answer, str):
            commit, name = answer.split("\n")[:2]
            return Head(commit, None if name == "HEAD" else name.removeprefix("refs/heads/"))
        unborn = self._text("symbolic-ref", "--quiet", "HEAD")
        if isinstance(unborn, Unavailable):
            return Head(answer, None)
        return Head(Unavailable("there is no commit yet"), unborn.removeprefix("refs/heads/"))

    def top(self) -> str | Unavailable:
        """Returns the absolute path of the work tree's top."""
        return self._path("--show-toplevel")

    def own_folder(self) -> str | Unavailable:
        """Returns the git folder of this work tree."""
        return self._path("--git-dir")

    def common_folder(self) -> str | Unavailable:
        """Returns the git folder that all work trees share."""
        return self._path("--git-common-dir")

    def ignore_files(self) -> list[str]:
        """Returns where the repository's and the user's own ignore rules are, or would be."""
        home = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
        users = self._text("config", "--path", f"--default={home}/git/ignore", "core.excludesFile")
        paths = self._text("rev-parse", "--git-path", "info/exclude"), users
        return [os.path.realpath(os.path.join(self.folder, p)) for p in paths if isinstance(p, str)]

    def is_shallow(self) -> bool:
        """Returns whether the history is known to be cut short."""
        return self._text("rev-parse", "--is-shallow-repository") == "true"

    def resolve(self, revision: str) -> str | Unavailable:
        """Returns the id of the commit that `revision` names."""
        return self._text("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def count_apart(self, old: str, new: str) -> tuple[int, int] | Unavailable:
        """Returns how many commits only `old` has, and how many only `new` has."""
        answer = self._text(
            "rev-list", "--left-right", "--count", "--end-of-options", f"{old}...{new}", "--"
        )
        if isinstance(answer, Unavailable):
            return answer
        left, right = answer.split()
        return int(left), int(right)

    def files(self) -> Files | Unavailable:
        """Returns the files that are tracked or not ignored."""
        # One question: between two, `git add` could move a file out of both answers.
        answer = self._text("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
        if isinstance(answer, Unavailable):
            return answer
        found = _TRACKED_ROW.search(answer)
        start = found.start() if found else len(answer)

        def with_mode(mode: str) -> list[str]:
            rows = re.compile(rf" {mode} \w+ \d\t([^\0]+)").finditer(answer, start)
            return [row[1] for row in rows if _TRACKED_ROW.match(answer, row.start() - 1)]

        tracked, first = [], start
        while first < len(answer):  # In strides, between which other threads get a turn.
            last = answer.find("\0", first + (1 << 20)) + 1 or len(answer)
            tracked += _PATH_COLUMN.findall(answer, first, last)
            first = last
        untracked = [row[2:] for row in answer[:start].split("\0")[:-1]]
        return Files(tracked, untracked, with_mode(SUBMODULE), with_mode(SYMLINK))

    def tracked_but_ignored(self) -> list[str] | Unavailable:
        """Returns the files that are listed only because they were added."""
        answer = self._text("ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
        return answer if isinstance(answer, Unavailable) else answer.split("\0")[:-1]

    def is_midway(self) -> bool:
        """Returns whether a rebase, merge, bisect, cherry-pick or revert is under way."""
        folder = self.own_folder()
        return isinstance(folder, str) and any(os.path.exists(f"{folder}/{m}") for m in _MIDWAY)

    def tracks(self, path: str) -> bool:
        """Returns whether the file is known to be tracked."""
        answer = self._run(("ls-files", "--", f":(literal){path}"))
        return isinstance(answer, bytes) and bool(answer)

    def tracked_at(self, paths: Iterable[str]) -> list[str] | Unavailable:
        """Returns the tracked files at or below these paths, in any case, in submodules too."""
        specs = (f":(literal,icase){path}" for path in paths)
        answer = self._text("ls-files", "-z", "--recurse-submodules", "--", *specs)
        return answer if isinstance(answer, Unavailable) else answer.split("\0")[:-1]

    def ignored(self, paths: Sequence[str]) -> set[str] | Unavailable:
        """Returns the paths that an ignore rule matches, tracked or not."""
        arguments = ("check-ignore", "-z", "--stdin", "--no-index")
        # The `./` keeps a name that starts with a colon from being read as a pathspec.
        answer = self._run(arguments, "".join(f"./{path}\0" for path in paths), (0, 1))
        if isinstance(answer, Unavailable):
            return answer
        return {path[2:] for path in os.fsdecode(answer).split("\0")[:-1]}

    def tree(self, commit: str) -> dict[str, Entry] | Unavailable:
        """Returns every entry of a commit, by its path from the work tree's top."""
        answer = self._text("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit)
        if isinstance(answer, Unavailable):
            return answer
        rows = re.findall(r"(\d+) \w+ (\w+)\t([^\0]+)", answer)
        return {path: Entry(mode, id_) for mode, id_, path in rows}

    def differences(self, old: str, new: str) -> dict[str, tuple[str, Entry]] | Unavailable:
        """Returns the old id and the new entry of each path that two commits disagree on."""
        options = ("-r", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
        answer = self._text("diff-tree", *options, "--end-of-options", old, new, "--")
        if isinstance(answer, Unavailable):
            return answer
        rows = re.findall(r":\d+ (\d+) (\w+) (\w+) \w+\0([^\0]+)", answer)
        return {path: (before, Entry(mode, after)) for mode, before, after, path in rows}

    def blobs(self, ids: Iterable[str]) -> Iterator[bytes | None]:
        """Yields the content of each blob, or None for one that is not here. Nothing is fetched."""
        pending = list(ids)
        for first in range(0, len(pending), _BLOBS_AT_ONCE):
            batch = pending[first : first + _BLOBS_AT_ONCE]
            answer = self._run(("cat-file", "--batch"), "\n".join(batch) + "\n")
            output, position = b"" if isinstance(answer, Unavailable) else answer, 0
            for _ in batch:
                start = output.find(b"\n", position) + 1
                size = output[position:start].rpartition(b" ")[2].strip()
                position = start + int(size) + 1 if size.isdigit() else start
                yield output[start : position - 1] if size.isdigit() else None

    def smudged(self, blobs: Mapping[str, str]) -> dict[str, bytes]:
        """Returns what checking out gives, for those of these paths and ids that have a filter.

        That runs the filters in the user's git configuration, so no check may ask it.
        """
        answer = self._run(("check-attr", "-z", "--stdin", "filter"), "\0".join(blobs))
        fields = os.fsdecode(answer).split("\0") if isinstance(answer, bytes) else []
        found: dict[str, bytes] = {}
        for path, name in zip(fields[::3], fields[2::3], strict=False):
            if name not in ("unspecified", "unset"):
                content = self._run(("cat-file", "--filters", f"--path={path}", blobs[path]))
                found |= {path: content} if isinstance(content, bytes) else {}
        return found

    def _path(self, option: str) -> str | Unavailable:
        answer = self._text("rev-parse", option)
        if isinstance(answer, Unavailable):
            return answer
        return os.path.realpath(os.path.join(self.folder, answer))

    def _text(self, *arguments: str) -> str | Unavailable:
        answer = self._run(arguments)
        return answer if isinstance(answer, Unavailable) else os.fsdecode(answer).removesuffix("\n")

    def _run(
        self, arguments: Sequence[str], stdin: str = "", success: tuple[int, ...] = (0,)
    ) -> bytes | Unavailable:
        if not (program := which("git", batch_files=False)):
            return Unavailable("git is not installed")
        try:
            with unnamed_file() as output:
                done = subprocess.run(
                    [program, "-C", self.folder, "-c", "core.fsmonitor=false", *arguments],
                    input=os.fsencode(stdin),
                    stdout=output,
                    stderr=subprocess.PIPE,
                    env=_environment(),
                    timeout=TIMEOUT,
                )
                if done.returncode in success:
                    output.seek(0)
                    return output.read()
        except subprocess.TimeoutExpired:
            return Unavailable(f"git did not answer within {TIMEOUT:g} seconds")
        except (OSError, ValueError) as error:
            return Unavailable(sanitise(f"git could not be started: {error}"))
        lines = os.fsdecode(done.stderr).splitlines() or [f"git exited with {done.returncode}"]
        cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        return Unavailable(sanitise(cause.removeprefix("fatal: ")))


def _environment() -> dict[str, str]:
    # The command line has dropped them already, but a program that uses the library may not have.
    kept = {name: value for name, value in os.environ.items() if name not in REPOSITORY_VARIABLES}
    return kept | _PASSIVE
