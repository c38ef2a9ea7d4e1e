"""Proves which bytes an untraced indexer read, by showing that nothing wrote them meanwhile."""

import time
from collections.abc import Collection, Iterable, Mapping
from itertools import chain

from scip_fresh.files.digests import ABSENT, UNPROVEN
from scip_fresh.files.paths import is_outside
from scip_fresh.files.signatures import NO_SIGNATURE
from scip_fresh.files.tree import Tree
from scip_fresh.indexers.build_report import BuildReport
from scip_fresh.indexers.recipe import Recipe
from scip_fresh.inputs.target import Target
from scip_fresh.inputs.target_scope import find_scope, scope_of
from scip_fresh.reindex.stamping import inputs_now
from scip_fresh.scip.audit.running import mismatch
from scip_fresh.scip.reader import IndexFile


class Look:
    """An index's inputs at one moment, before or after a run."""

    def __init__(
        self,
        tree: Tree,
        target: Target,
        recipe: Recipe | None,
        documents: Collection[str],
        earlier: "Look | None" = None,
        *,
        traced: bool = False,
        build_report: BuildReport | None = None,
    ) -> None:
        self._tree = tree
        self._target = target
        stored = find_scope(tree, target, recipe, documents, traced, build_report)
        self.scope = scope_of(tree, target, stored)
        self.digests = inputs_now(self.scope, documents)
        # Any listed file may turn out to be a document. Signing last means that a write since the
        # digests were taken counts as a touch.
        paths = chain(self.digests, earlier.digests if earlier else (), self.scope.candidates())
        self._signatures = tree.digests.settled_signatures(dict.fromkeys(paths))
        self._moment = time.time_ns()

    def touched_since(
        self, before: "Look", index: IndexFile | None, documents: Mapping[str, str]
    ) -> set[str]:
        """Returns the inputs that anyone but the build itself wrote, created or deleted."""
        paths = chain(self.digests, before.digests.keys() - self.digests.keys())
        return {
            path
            for path in paths
            if not self._is_untouched(path, before)
            and not (self._is_build_output(path, before) and self._fits(path, index, documents))
        }

    def generated_since(self, before: "Look", documents: Iterable[str]) -> list[str]:
        """Returns the documents that the build wrote. It would again, so they may be absent."""
        written = (path for path in documents if not self._is_untouched(path, before))
        return [path for path in written if self._is_build_output(path, before)]

    def proven(
        self,
        before: "Look",
        touched: Collection[str],
        touched_twice: Collection[str],
        index: IndexFile | None,
        documents: Mapping[str, str],
    ) -> dict[str, str]:
        """Returns the digests, with those that the last run cannot vouch for unproven."""
        inputs = dict(self.digests)
        for path in touched:
            was = before.digests.get(path, ABSENT)
            # Two runs that write the same bytes to a file are taken to be writing it themselves.
            own_write = path in touched_twice and was == inputs.get(path, ABSENT)
            if own_write and self._fits(path, index, documents):
                continue
            if was or path in documents:
                inputs[path] = UNPROVEN  # The indexer may have read any version of it.
            else:
                inputs.pop(path, None)
        return inputs

    def _is_untouched(self, path: str, before: "Look") -> bool:
        if path in self.scope.environments:
            return before.digests.get(path, self.digests.get(path)) == self.digests.get(path)
        if self.digests.get(path) == ABSENT and path not in before.digests:
            return False  # A new document with no file: the file came and went during the run.
        if path not in before._signatures:
            return not self._tree.digests.was_written_since(path, before._moment)
        digests = {look.digests[path] for look in (before, self) if path in look.digests}
        return len(digests) == 1 and before._signatures[path] == self._signatures[path]

    def _is_build_output(self, path: str, before: "Look") -> bool:
        """Says whether this is a file that builds write: an ignored one, or a first lock file."""
        if not self.digests.get(path) or path in self._target.named_inputs():
            return False
        is_new = before._signatures.get(path, NO_SIGNATURE) == NO_SIGNATURE
        if path in self.scope.stored.files and is_new and not is_outside(path):
            return True
        behind_a_link = not is_outside(path) and self._tree.is_behind_link(path)
        return path not in self._tree.listing.files and not behind_a_link

    def _fits(self, path: str, index: IndexFile | None, documents: Mapping[str, str]) -> bool:
        if index is None or path not in documents:
            return True
        return not mismatch(index, documents[path], self._tree.read(path))
