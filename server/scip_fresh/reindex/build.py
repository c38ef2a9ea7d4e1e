"""Runs an indexer in full, and returns the stamp of what it built."""

import os
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from scip_fresh.files.digests import ABSENT, digest_file
from scip_fresh.files.tree import Tree
from scip_fresh.host.files import relative
from scip_fresh.indexers.build_report import BuildReport
from scip_fresh.indexers.catalog import recipe_named
from scip_fresh.indexers.choices import Choices, files_among
from scip_fresh.indexers.job import Launch
from scip_fresh.indexers.launch import plan_command, plan_recipe
from scip_fresh.indexers.trace import NodeTrace, Trace, traced
from scip_fresh.inputs.comparison import Comparison, Record
from scip_fresh.inputs.observing import observe
from scip_fresh.inputs.scope import Scope
from scip_fresh.inputs.sources import sources_of
from scip_fresh.inputs.stamps import Stamp, choice_notes
from scip_fresh.inputs.target import Target
from scip_fresh.model.errors import BuildError
from scip_fresh.model.names import CHOICES
from scip_fresh.model.text import some_of
from scip_fresh.reindex import store
from scip_fresh.reindex.build_tool import BuildTool
from scip_fresh.reindex.gaps import gap_in, reported_gaps
from scip_fresh.reindex.in_place import keep_unless_cut_off
from scip_fresh.reindex.proof import Look
from scip_fresh.reindex.replaced import describe_copy
from scip_fresh.reindex.runner import Control, IndexerFailedError, Run
from scip_fresh.reindex.stamping import identify, make_stamp, split
from scip_fresh.reindex.traced_inputs import given_sources, inputs_of_command, inputs_of_recipe
from scip_fresh.scip.audit.running import document_paths
from scip_fresh.scip.reader import IndexFile, UnreadableIndexError
from scip_fresh.scip.saved_contents import save_contents


class _Result(NamedTuple):
    """What one run left."""

    digest: str
    file: IndexFile | None
    """None for an artifact."""
    documents: dict[str, str]


class Build:
    """Builds one index in a scratch folder. Constructing it plans the run."""

    def __init__(self, tree: Tree, target: Target, scratch: str) -> None:
        self._tree = tree
        self._target = target
        self._scratch = scratch
        self.output = os.path.join(scratch, "out", target.path.rpartition("/")[2])
        self.overtaken: set[str] = set()
        """The inputs that changed while an adapter ran."""
        self._plan()

    def may_restore(self, kept: Stamp, latest: Stamp | None) -> bool:
        """Returns whether a kept index was made with this indexer, in this environment.

        An earlier release noted nothing about the environment. Its indexes stand in for each other.
        """
        both_older = latest and kept.indexer == latest.indexer == files_among(self.indexer)
        return kept.indexer == self.indexer or bool(both_older)

    def run(
        self,
        control: Control,
        known_documents: Mapping[str, str],
        run_warm: Callable[[], NodeTrace | None] | None = None,
    ) -> Stamp:
        """Runs the indexer, twice if an input was touched meanwhile, and returns the stamp.

        An adapter runs once: an update can then take in what is `overtaken`. `run_warm` is given
        the first try at it.
        """
        self._run_warm = run_warm
        tree, target = self._tree, self._target
        warning = target.recipe.warning if target.recipe and not target.command else ""
        for notice in filter(None, (*self.launch.notices, warning)):
            control.say(notice)
        known = [
            p for p, was in known_documents.items() if not was or os.path.exists(tree.absolute(p))
        ]
        self._build_tool(control).prepare()
        before = Look(tree, target, target.recipe, known, traced=self._expects_trace())
        earlier: set[str] = set()
        while True:
            result = self._execute(control)
            # The report comes before the second look, which so covers an edit made during it.
            documents = result.file.documents if result.file else ()
            build_report = self._build_tool(control).build_report(self.sources, documents)
            tree.rescan()
            scope, record, touched, before = self._prove(result, build_report, before, earlier)
            if self.launch.fallback:
                self.overtaken = touched
            if earlier or self.overtaken or not touched:
                break
            control.say(f"Running once more, because of {some_of(sorted(touched))}.")
            earlier = touched
            self._plan()
        return make_stamp(
            target,
            scope,
            record,
            index_digest=result.digest,
            tool=result.file.tool if result.file else None,
            commit=tree.commit,
            indexer=self.indexer,
            gaps=[
                *reported_gaps(target.root, self.launch, self._scratch),
                *(gap_in(target.root, gap) for gap in (build_report.gaps if build_report else ())),
            ],
            missing="skipped" if self._promises_all else "not_built",
            caveat=self.launch.caveat,
        )

    def _plan(self) -> None:
        tree, target = self._tree, self._target
        self.seen = Trace()
        notes_file = tree.absolute(choice_notes(target.path))
        choices = Choices(tree.workspace, target.root, notes_file)
        self.sources: list[str] = []
        if target.recipe and not target.command:
            self.sources = sources_of(tree, target)
            self.launch = plan_recipe(
                target.recipe,
                tree.workspace,
                target.root,
                files=tree.listing.files,
                sources=self.sources,
                output=self.output,
                scratch=self._scratch,
                seen=self.seen,
                choices=choices,
                exclude=target.exclude,
            )
        else:
            self.launch = plan_command(
                target.command, tree.workspace, target.root, self.output, choices
            )
            if not any("{output}" in argument for argument in target.command):
                self.launch = self.launch._replace(writes=tree.absolute(target.path))
        if notes := choices.new_notes():
            store.state_folder(tree.workspace, CHOICES)
            store.write(self._scratch, notes_file, notes)
        self.indexer = identify(tree, self.launch.identity) | choices.answers
        # An adapter makes a document of every source, so one that is missing is a failure.
        self._promises_all = self.launch.fallback is not None

    def _build_tool(self, control: Control) -> BuildTool:
        return BuildTool(self._tree, self._target, self.launch, self._scratch, control)

    def _expects_trace(self) -> bool:
        return bool(self._target.recipe and self._target.recipe.traced and not self._target.command)

    def _prove(
        self, result: _Result, build_report: BuildReport | None, before: Look, earlier: set[str]
    ) -> tuple[Scope, Record, set[str], Look]:
        """Returns the inputs, those that were touched during the run, and a look for the next."""
        tree, target, documents = self._tree, self._target, result.documents
        tracer = next(filter(None, map(recipe_named, sorted(self.seen.tools))), target.recipe)
        observation = (
            observe(tree, tracer, self.seen, documents) if tracer and self.seen.tools else None
        )
        if observation and self._expects_trace():
            sources = given_sources(target, self.sources, before.digests)
            scope, record = inputs_of_recipe(tree, target, observation, sources, documents)
            touched = set(Comparison(scope, record).changes)
            again = Look(tree, target, target.recipe, (), traced=True) if touched else before
            return scope, record, touched, again
        tool = recipe_named(result.file.tool.name) if result.file else None
        recipe, is_traced = target.recipe or tool, bool(observation)
        after = Look(
            tree, target, recipe, documents, before, traced=is_traced, build_report=build_report
        )
        touched = after.touched_since(before, result.file, documents)
        record = split(after.proven(before, touched, earlier, result.file, documents), documents)
        if observation:
            record = inputs_of_command(after.scope, record, observation)
            touched |= Comparison(after.scope, record).changes.keys()
        may_be_absent = dict.fromkeys(after.generated_since(before, documents), ABSENT)
        return after.scope, record._replace(alternates=may_be_absent), touched, after

    def _execute(self, control: Control) -> _Result:
        deadline = time.monotonic() + self._target.timeout
        try:
            return self._run(self.launch, control)
        except IndexerFailedError:
            if self.launch.fallback is None or time.monotonic() > deadline:
                raise
        caveat = "the adapter for updates failed, so the indexer ran by itself"
        control.say("The adapter for updates failed, so the indexer runs by itself.")
        self.launch = self.launch.fallback()._replace(caveat=caveat)
        return self._run(self.launch, control)

    def _run(self, launch: Launch, control: Control) -> _Result:
        traces = os.path.join(self._scratch, "traces")
        store.remove(traces)
        os.mkdir(traces)
        if self._target.command or self._expects_trace():
            launch = launch._replace(env=traced(launch.env, traces))
        run = Run(self._tree.workspace, self._target, control)
        try:
            if launch.fallback and self._run_warm and (trace := self._run_warm()):
                self.seen.add(trace)
            else:
                run.execute(launch, self._scratch, self.output)
        finally:
            # What made an adapter fail is an input too: mending it must lead to another run.
            self.seen.collect(traces)
        written = os.path.isfile(self.output) and not os.path.islink(self.output)
        if not written or (launch.writes and not os.stat(self.output).st_mtime):
            raise run.failure("exited with 0 but wrote no file")
        digest = digest_file(self.output)
        if self._target.kind == "artifact":
            return _Result(digest, None, {})
        try:
            index = IndexFile(self.output)
            index.validate()
        except UnreadableIndexError as error:
            # It may be someone else's file, which arrived after the indexer had written its own.
            if launch.writes and not self._target.lies_outside:
                workspace, path = self._tree.workspace, launch.writes
                if copy := keep_unless_cut_off(workspace, self._scratch, self.output, path):
                    control.say(describe_copy(relative(path, workspace), copy))
            raise run.failure(f"exited with 0, but its index is of no use: {error}") from error
        if not index.documents:
            for gap in reported_gaps(self._target.root, launch, self._scratch):
                if gap.is_failure:
                    raise BuildError(f"Nothing could be indexed: {gap.summary}.")
            raise run.failure("exited with 0, but its index has no documents")
        save_contents(self._tree.workspace, digest, index.contents)
        return _Result(digest, index, document_paths(index, self._target.root))
