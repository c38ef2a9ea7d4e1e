"""The project that is about to be indexed, and the process that is planned for it."""

import os
from collections.abc import Callable, Collection, Mapping
from types import MappingProxyType
from typing import NamedTuple, Self

from scip_fresh.indexers.build_report import BuildReport, FinishedRun
from scip_fresh.indexers.choices import Choices
from scip_fresh.indexers.programs import Program
from scip_fresh.indexers.recipe import Recipe
from scip_fresh.indexers.trace import Trace
from scip_fresh.model.coverage import Gap


class Job(NamedTuple):
    """What a home's `plan` is told."""

    recipe: Recipe
    workspace: str
    root: str
    """The project's folder, as a workspace path."""
    files: Collection[str]
    """The workspace paths that git does not ignore."""
    sources: list[str]
    """The files that must each get one document: sorted, and relative to the project's folder."""
    scratch: str
    output: str
    program: Program
    seen: Trace
    """Planning reads the disk through this, so that what it reads becomes an input."""
    choices: Choices
    """The same, for what it asks of the environment."""
    exclude: tuple[str, ...] = ()
    """The configuration's patterns for files that get no document, even if they are imported."""

    def path(self, *parts: str) -> str:
        """Returns the absolute path of something in the project's folder."""
        return os.path.normpath(os.path.join(self.workspace, self.root, *parts))


class Launch(NamedTuple):
    """A process to run in the project's folder, with no shell."""

    argv: list[str]
    env: dict[str, str]
    """The whole environment."""
    identity: tuple[str, ...]
    """Absolute paths whose digests identify the indexer."""
    writes: str | None = None
    """The absolute path that the indexer writes, if it cannot be told where to."""
    scratch_files: Mapping[str, str] = MappingProxyType({})
    """Absolute paths in the scratch folder, and the text to write to each before running."""
    notices: tuple[str, ...] = ()
    """To be said before running."""
    gaps: tuple[Gap, ...] = ()
    """What is known beforehand to be missing. Paths are relative to the project's folder."""
    caveat: str = ""
    """Why this run cannot be followed by updates. The summary shows it as one clause."""
    preparation: tuple[str, ...] = ()
    """A command that lets the build tool write its own files before the inputs are noted."""
    build_report: Callable[[FinishedRun], BuildReport | None] | None = None
    """Asks the build tool, after the run, what was read and what was left out."""
    fallback: "Callable[[], Launch] | None" = None
    """Plans what to run instead if this fails. That takes time, and is seldom needed."""

    def with_arguments(self, *arguments: str) -> Self:
        """Returns the same launch with more arguments."""
        return self._replace(argv=[*self.argv, *arguments])
