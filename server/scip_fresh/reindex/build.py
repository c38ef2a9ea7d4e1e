"""Builds an index and proves which inputs it was built from."""

import os
from collections.abc import Collection, Mapping
from itertools import chain
from typing import NamedTuple

from scip_fresh.files.digests import ABSENT, UNPROVEN, digest_file
from scip_fresh.files.tree import Tree
from scip_fresh.indexers.catalog import recipe_named
from scip_fresh.indexers.job import Launch
from scip_fresh.indexers.launch import plan_command, plan_recipe
from scip_fresh.indexers.recipe import Recipe
from scip_fresh.indexers.trace import Trace
from scip_fresh.inputs.scope import Scope
from scip_fresh.inputs.sources import sources_of
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.inputs.target import Target
from scip_fresh.inputs.target_scope import find_scope, scope_of
from scip_fresh.model.text import some_of
from scip_fresh.reindex.runner import Control, Run
from scip_fresh.reindex.stamping import identify, inputs_now, make_stamp, split
from scip_fresh.scip.audit.running import document_paths, mismatch
from scip_fresh.scip.reader import IndexFile, Tool, UnreadableIndexError
from scip_fresh.scip.saved_contents import save_contents


class _Inputs(NamedTuple):
    """The inputs at one moment."""

    scope: Scope
    digests: dict[str, str]
    signatures: dict[str, int]
    """These cover every listed file, since any may turn out to be a document."""


class Build:
    """Builds one index in a scratch folder."""

    def __init__(self, tree: Tree, target: Target, scratch: str) -> None:
        self._tree = tree
        self._target = target
        self._scratch = scratch
        self.output = os.path.join(scratch, "out", target.path.rpartition("/")[2])
        self._launch = self._plan()
        self.indexer = identify(tree, self._launch.identity)

    def run(self, control: Control, known_documents: Mapping[str, str]) -> Stamp:
        """Runs the indexer, twice if an input was touched meanwhile, and returns the stamp."""
        warning = self._target.recipe.warning if self._target.recipe else ""
        for notice in (*self._launch.notices, *([] if self._target.command else [warning])):
            if notice:
                control.say(notice)
        exists = os.path.exists
        known = [
            p for p, was in known_documents.items() if not was or exists(self._tree.absolute(p))
        ]
        before = self._look(self._target.recipe, known, ())
        earlier: set[str] = set()
        while True:
            run = self._execute(control)
            self._tree.rescan()
            digest = digest_file(self.output)
            tool, documents = self._validate(run, digest)
            recipe = self._target.recipe or (recipe_named(tool.name) if tool else None)
            after = self._look(recipe, documents, before.digests)
            touched = _touched(before, after)
            if earlier or not touched:
                break
            control.say(f"Running once more, because of {some_of(sorted(touched))}.")
            earlier, before = touched, after
        inputs = after.digests
        index = IndexFile(self.output) if tool and touched else None
        for path in touched:
            was = before.digests.get(path, ABSENT)
            own_write = path in earlier and was == inputs.get(path, ABSENT)
            if own_write and index and path in documents:
                own_write = not mismatch(index, documents[path], self._tree.read(path))
            if own_write:
                continue
            if was or path in documents:
                inputs[path] = UNPROVEN  # The indexer may have read any version of it.
            else:
                inputs.pop(path, None)
        return make_stamp(
            self._target,
            after.scope,
            split(inputs, documents),
            index_digest=digest,
            tool=tool,
            commit=self._tree.commit,
            indexer=self.indexer,
        )

    def _plan(self) -> Launch:
        workspace, target = self._tree.workspace, self._target
        if target.recipe and not target.command:
            files = self._tree.listing.files
            return plan_recipe(
                target.recipe,
                workspace,
                target.root,
                files=files,
                sources=sources_of(self._tree, target),
                output=self.output,
                scratch=self._scratch,
                seen=Trace(),
            )
        launch = plan_command(target.command, workspace, target.root, self.output)
        if any("{output}" in argument for argument in target.command):
            return launch
        return launch._replace(writes=self._tree.absolute(target.path))

    def _execute(self, control: Control) -> Run:
        self._launch = self._plan()  # A recipe may hand the indexer a list of the files.
        run = Run(self._tree.workspace, self._target, control)
        run.execute(self._launch, self._scratch, self.output)
        written = os.path.isfile(self.output) and not os.path.islink(self.output)
        if not written or (self._launch.writes and not os.stat(self.output).st_mtime):
            raise run.failure("exited with 0 but wrote no file")
        return run

    def _validate(self, run: Run, digest: str) -> tuple[Tool | None, dict[str, str]]:
        """Returns the output's tool and documents, or raises why it is of no use."""
        if self._target.kind == "artifact":
            return None, {}
        try:
            index = IndexFile(self.output)
            index.validate()
        except UnreadableIndexError as error:
            raise run.failure(f"exited with 0, but its index is of no use: {error}") from error
        if not index.documents:
            raise run.failure("exited with 0, but its index has no documents")
        save_contents(self._tree.workspace, digest, index.contents)
        return index.tool, document_paths(index, self._target.root)

    def _look(
        self, recipe: Recipe | None, documents: Collection[str], former: Collection[str]
    ) -> _Inputs:
        stored = find_scope(self._tree, self._target, recipe, documents)
        scope = scope_of(self._tree, self._target, stored)
        digests = inputs_now(scope, documents)
        watched = dict.fromkeys(chain(digests, former, scope.candidates()))
        # Signing last means that a write since the digests were taken counts as a touch.
        signatures = self._tree.digests.settled_signatures(watched)
        return _Inputs(scope, digests, signatures)


def _touched(before: _Inputs, after: _Inputs) -> set[str]:
    """Returns the inputs that were written, created, deleted or first discovered in between."""
    touched = set()
    for path in chain(after.digests, before.digests.keys() - after.digests.keys()):
        if path in after.scope.environments:
            same = before.digests.get(path) == after.digests.get(path)
        elif after.digests.get(path) == ABSENT and path not in before.digests:
            same = False  # A new document with no file: the file came and went during the run.
        else:
            digests = {inputs.digests[path] for inputs in (before, after) if path in inputs.digests}
            same = len(digests) == 1 and before.signatures.get(path) == after.signatures[path]
        if not same:
            touched.add(path)
    return touched
