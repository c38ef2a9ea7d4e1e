"""The outcome of judging one index, and its place in a report."""

from collections.abc import Mapping
from heapq import nsmallest
from types import MappingProxyType
from typing import NamedTuple

from scip_fresh.inputs.roles import Sources
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.inputs.target import Target
from scip_fresh.model.coverage import Coverage
from scip_fresh.model.errors import PluginError, UserError
from scip_fresh.model.findings import Changed, Distance
from scip_fresh.model.names import CONFIG_FILE, DEFAULT_INDEX
from scip_fresh.model.registry import failed
from scip_fresh.model.report import (
    Change,
    IndexDetails,
    IndexHealth,
    LastFailure,
    Report,
    UnindexedProject,
)
from scip_fresh.model.steps import Step
from scip_fresh.model.text import sanitise
from scip_fresh.model.verdicts import Fresh, IndexFreshness, cannot_tell, lowest
from scip_fresh.model.wording import state_of
from scip_fresh.scip.reader import Contents


class Judgement(NamedTuple):
    """A verdict with all that the fronts need to explain it. It is plain, immutable data."""

    name: str
    path: str
    freshness: IndexFreshness
    summary: str
    target: Target | None = None
    """None for a check that scip-fresh cannot rebuild."""
    changes: Mapping[str, Changed] = MappingProxyType({})
    versions: Mapping[str, str] = MappingProxyType({})
    """The digest of each changed file as it is now."""
    warnings: tuple[str, ...] = ()
    wide_cause: str | None = None
    """A cause that affects every source file of the index."""
    sources: Sources = Sources()
    committed: frozenset[str] = frozenset()
    """The changes that commits brought."""
    distance: Distance | None = None
    """How HEAD stands to the indexed commit, if commits brought any."""
    steps: tuple[Step, ...] | None = None
    """What to do next, where that is not what the state calls for."""
    index_digest: str = ""
    contents: Contents | None = None
    """Where the documents lie, if an audit has found that out."""
    stamp: Stamp | None = None
    tool: str | None = None
    indexed_commit: str | None = None
    restorable: bool = False
    coverage: Coverage | None = None
    incomplete: bool = False
    only_here: bool = False
    """Whether it is stale only by this process's environment, which another may not share."""
    last_failure: LastFailure | None = None
    running: bool = False

    @property
    def counts(self) -> bool:
        """Returns whether the verdict sways the exit code and the status."""
        return self.target.counts if self.target else True

    def is_source(self, path: str) -> bool:
        """Returns whether a file was among the index's sources at this moment."""
        return self.sources.hold(path)

    def next_steps(self) -> tuple[Step, ...]:
        """Returns what the user can do about the verdict, the likeliest first."""
        if self.steps is not None and self.counts:
            return self.steps
        if isinstance(self.freshness, Fresh) or not self.counts:
            return ()
        return ("reindex",) if self.target else ("run_tool",)


class Snapshot(NamedTuple):
    """Every judgement of a workspace at one moment."""

    workspace: str
    judgements: tuple[Judgement, ...]
    commit: str | None
    branch: str | None
    remarks: Mapping[str, str]
    """A sentence for each warning about the workspace as a whole."""
    unindexed: tuple[UnindexedProject, ...] = ()

    def indexes(self) -> list[tuple[Target, Judgement]]:
        """Returns the judgements of the indexes that count, each with its target."""
        return [(found.target, found) for found in self.judgements if found.target and found.counts]

    def contents(self) -> list[tuple[str, Mapping[str, str]]]:
        """Returns what differs between two snapshots whose reports may read the same."""
        return [(found.index_digest, found.versions) for found in self.judgements]

    def report(self, limit: int | None = None) -> Report:
        """Returns the report, listing at most `limit` changes for each index."""
        health = {j.name: IndexHealth.of(j.freshness, self.commit) for j in self.judgements}
        warnings = {warning for found in self.judgements for warning in found.warnings}
        return Report(
            index_health=health,
            details={
                found.name: self._details(found, limit, is_first=not number)
                for number, found in enumerate(self.judgements)
            },
            confidence=lowest(health[j.name].confidence for j in self.judgements if j.counts),
            warnings=tuple(sorted(warnings.union(self.remarks))),
        )

    def _details(self, found: Judgement, limit: int | None, *, is_first: bool) -> IndexDetails:
        target = found.target
        notes = [sanitise(text, 1000) for text in self.remarks.values() if text and is_first]
        paths = sorted(found.changes) if limit is None else nsmallest(limit, found.changes)
        return IndexDetails(
            state=state_of(found.freshness),
            path=found.path,
            summary=sanitise(found.summary, 1000),
            changed=len(found.changes),
            changes=tuple(Change(path=path, **found.changes[path]._asdict()) for path in paths),
            kind=target.kind if target else "check",
            expected=target.expected if target else True,
            branch=self.branch and sanitise(self.branch, 200),
            indexed_commit=found.indexed_commit,
            indexed_at=found.stamp.indexed_at.isoformat() if found.stamp else None,
            indexer=found.tool and sanitise(found.tool, 100),
            adopted=bool(found.stamp and found.stamp.adopted),
            restorable=found.restorable,
            notes=tuple(notes),
            built=found.stamp.built if found.stamp else None,
            coverage=found.coverage,
            incomplete=found.incomplete,
            next_steps=found.next_steps(),
            root=target.root if target else "",
            language=target.recipe.language if target and target.recipe else None,
            counts=found.counts,
            last_failure=found.last_failure,
            running=found.running,
            unindexed_projects=self.unindexed if is_first else (),
        )


def failure_snapshot(workspace: str, error: Exception) -> Snapshot:
    """Returns the snapshot of a workspace in which nothing could be judged."""
    steps: tuple[Step, ...] = ()
    if isinstance(error, UserError):
        identifier = "plugin_load_failed" if isinstance(error, PluginError) else "config_invalid"
        freshness, summary = cannot_tell(identifier), str(error)
        steps = () if isinstance(error, PluginError) else ("edit_config",)
    else:
        freshness = failed("scip", error)
        summary = f"the check failed with {type(error).__name__}: {error}"
    broken = Judgement(
        "scip", CONFIG_FILE, freshness, summary, Target("scip", DEFAULT_INDEX), steps=steps
    )
    return Snapshot(workspace, (broken,), None, None, {})
