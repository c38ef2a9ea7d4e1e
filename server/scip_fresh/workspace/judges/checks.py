"""Judges what scip-fresh cannot rebuild: the other slices, and what plugins gather."""

import os
import sys
from collections.abc import Collection
from contextlib import redirect_stdout
from pathlib import Path

from scip_fresh.files.patterns import Patterns
from scip_fresh.files.tree import Tree
from scip_fresh.inputs.slices import read_slice, slice_path
from scip_fresh.model.registry import FreshnessRegistry, Slice, failed
from scip_fresh.model.wording import describe
from scip_fresh.workspace.snapshot import Judgement


class CheckJudge:
    """Keeps one registered check's slice up to date."""

    def __init__(self, tree: Tree, registry: FreshnessRegistry, name: str, required: bool) -> None:
        self._tree = tree
        self._registry = registry
        self._name = name
        self._required = required
        self._gather = registry.registration(name).gather
        self._failure: BaseException | None = None
        self._load()
        try:
            self.watch = Patterns(registry.registration(name).watch)
        except (ValueError, TypeError) as error:
            self.watch, self._failure = Patterns(()), error

    def update(self, paths: Collection[str]) -> None:
        """Gathers the slice again if a file that it reads may have changed."""
        if self.watch.lines and any(map(self.watch.matches, paths)):
            self._load()

    def judge(self) -> Judgement | None:
        """Returns the verdict, or None if the check does not apply to this workspace."""
        name = self._name
        path = "" if self._gather else slice_path(name)
        if self._failure:
            summary = f"gathering failed with {type(self._failure).__name__}: {self._failure}"
            return Judgement(name, path, failed(name, self._failure), summary)
        if self._slice is None and not self._required:
            return None
        with redirect_stdout(sys.stderr):
            slices = {name: self._slice or {}}
            freshness = self._registry.dispatch_one(name, slices, self._tree.commit or "")
        return Judgement(name, path, freshness, self._fault or describe(freshness))

    def _load(self) -> None:
        self._slice: Slice | None = None
        self._fault: str | None = None
        self._failure = None
        if self._gather:
            try:
                with redirect_stdout(sys.stderr):
                    self._slice = self._gather(Path(self._tree.workspace))
            except (Exception, SystemExit) as error:
                self._failure = error
        elif self._required or os.path.lexists(self._tree.absolute(slice_path(self._name))):
            self._slice, self._fault = read_slice(self._tree.workspace, self._name)
