"""A workspace, kept up to date by rescans and by events."""

import math
import os
import time
from collections.abc import Collection
from itertools import chain
from typing import NamedTuple

from scip_fresh.files.git import Unavailable
from scip_fresh.files.memo import save_memo
from scip_fresh.files.paths import parent, within
from scip_fresh.files.tree import Tree
from scip_fresh.files.work_trees import is_in_work_tree
from scip_fresh.indexers.detection import is_marker
from scip_fresh.inputs.observed_changes import look_ahead
from scip_fresh.inputs.stamp_folder import StampFolder
from scip_fresh.inputs.target import Target
from scip_fresh.model.errors import UserError
from scip_fresh.model.names import CONFIG_FILE, SLICES, STAMPS
from scip_fresh.model.registry import FreshnessRegistry
from scip_fresh.model.text import some_of
from scip_fresh.workspace.config import load_config
from scip_fresh.workspace.context import in_context
from scip_fresh.workspace.discovery import Plan, discover, placeholder
from scip_fresh.workspace.judges.base import Judge
from scip_fresh.workspace.judges.checks import CheckJudge
from scip_fresh.workspace.judges.choice import choose_judge
from scip_fresh.workspace.plugins import installed_checks
from scip_fresh.workspace.snapshot import Snapshot, failure_snapshot


class Scan(NamedTuple):
    """What a workspace is made from."""

    tree: Tree
    stamp_folder: StampFolder
    registry: FreshnessRegistry | None
    """The checks to run. The default is all that are installed."""


class Workspace:
    """Judges every index of a workspace from one scan. It belongs to one thread."""

    def __init__(
        self, tree: Tree, stamp_folder: StampFolder, registry: FreshnessRegistry | None
    ) -> None:
        self.tree = tree
        self.judges: list[Judge] = []
        self.checks: list[CheckJudge] = []
        self.plan = Plan([], [], [], {})
        self.stamp_folder = stamp_folder
        self.fault: UserError | None = None
        """Why nothing can be judged: the configuration is wrong, or a plugin failed to load."""
        self._registry = registry
        self.replan()

    @property
    def path(self) -> str:
        """Returns the real, absolute path of the workspace."""
        return self.tree.workspace

    def copy_scan(self) -> Scan:
        """Returns what another thread can make its own workspace from, without a scan."""
        return Scan(self.tree.copy(), self.stamp_folder, self._registry)

    def rescan(self) -> None:
        """Looks at everything again."""
        with self.tree.scanning():
            for stamp in (judge.stamp for judge in self.judges):
                if stamp and stamp.observed:
                    look_ahead(self.tree, stamp.observed)  # Git is still listing the files.
        self.replan()

    def update(self, files: Collection[str], folders: Collection[str] = ()) -> str | None:
        """Takes in events, at a cost in step with their number.

        Returns the path whose change called for a rescan instead, if one did.
        """
        touched = self.tree.absorb(files, folders, self._matters)
        for cause in chain(filter(self._reshapes, touched), filter(self._needs_rescan, folders)):
            self.rescan()
            return cause or "."
        for judge in self.judges:
            unlisted = judge.scope.unlisted_candidates() if folders and judge.scope else ()
            judge.update(touched.union(unlisted))
        for check in self.checks:
            check.update(touched)
        return None

    def work(self, seconds: float = math.inf) -> bool:
        """Carries on the audits for at most this long. Says if all have ended."""
        deadline = time.monotonic() + seconds
        audits = [judge.audit for judge in self.judges if judge.audit]
        for audit in audits:
            audit.work(deadline)
        return all(audit.finished for audit in audits)

    def snapshot(self, rewriting: Collection[str] = ()) -> Snapshot:
        """Returns the judgements. The indexes at `rewriting` are still being written."""
        if self.fault:
            return failure_snapshot(self.path, self.fault)
        judgements = [
            judge.doubt("provenance_unknown", "another program is changing the index file")
            if judge.target.path in rewriting
            else judge.judge()
            for judge in self.judges
        ]
        judgements += filter(None, (check.judge() for check in self.checks))
        tree = self.tree
        snapshot = Snapshot(
            tree.workspace, tuple(judgements), tree.commit, tree.head.branch, self._remarks()
        )
        return in_context(snapshot, self.plan)

    def settled(self) -> Snapshot:
        """Returns the judgements once every audit has ended. Raises the workspace's fault."""
        if self.fault:
            raise self.fault
        self.work()
        save_memo(self.tree.digests)
        return self.snapshot()

    def replan(self) -> None:
        """Finds and judges the indexes again, from the tree as it is known."""
        earlier = {judge.target.path: judge for judge in self.judges}
        try:
            registry = installed_checks() if self._registry is None else self._registry
            names = registry.registered_names()
            config = load_config(self.path, names)
        except UserError as error:
            self.fault, self.judges, self.checks = error, [], []
            return
        self.fault = None
        self.stamp_folder = StampFolder(self.path, self.tree.digests.of, self.stamp_folder)
        self.plan = discover(self.tree, config, self.stamp_folder)
        self.checks = [
            CheckJudge(self.tree, registry, name, name in config.require)
            for name in names
            if name != "scip"
        ]
        targets = list(self.plan.targets)
        required = "scip" in config.require
        alone = not targets and not any(check.judge() for check in self.checks)
        if (alone or required) and all(target.name != "scip" for target in targets):
            targets.insert(0, placeholder(expected=required))
        self.judges = [
            choose_judge(self.tree, registry, target, self.stamp_folder, earlier.get(target.path))
            for target in (targets if "scip" in names else ())
        ]

    def _remarks(self) -> dict[str, str]:
        remarks = {}
        if not (self.judges or self.checks):
            return {"index_health.no_sources_registered": ""}
        if isinstance(head := self.tree.head.commit, Unavailable):
            # A branch with no commit yet, or a folder outside git, needs no remark.
            ordinary = self.tree.head.branch or not is_in_work_tree(self.path)
            note = f"Git cannot tell where HEAD is: {head.reason}."
            remarks["index_health.head_unresolvable"] = "" if ordinary else note
        if self.plan.targets and self.plan.unindexed:
            projects = [f"{p.root or '.'} ({p.recipe.language})" for p in self.plan.unindexed]
            remarks["index_health.projects_not_indexed"] = f"Not indexed: {some_of(projects, 5)}."
        return remarks

    def _matters(self, path: str) -> bool:
        """A new marker is left unlisted here, since it calls for a rescan."""
        scopes = [judge.scope for judge in self.judges if judge.scope]
        return any(scope.role(path) for scope in scopes) and not is_marker(path)

    def _reshapes(self, path: str) -> bool:
        """Returns whether a change to this file can change more than its own comparison."""
        if path == CONFIG_FILE or path.rpartition("/")[2] in (".gitignore", ".git"):
            return True
        if parent(path) in (STAMPS, SLICES) or self.is_index(path):
            return True
        listed = path in self.tree.listing.files
        return is_marker(path) and listed != os.path.exists(self.tree.absolute(path))

    def judge_of(self, target: Target) -> Judge | None:
        """Returns the judge of an index, unless the last look did not know of it."""
        return next((judge for judge in self.judges if judge.target.path == target.path), None)

    def is_index(self, path: str) -> bool:
        """Returns whether an index is, or would be found, at this path."""
        found_here = path.endswith(".scip") and parent(path) in self.plan.places
        return found_here or any(target.path == path for target in self.plan.targets)

    def _needs_rescan(self, folder: str) -> bool:
        places = (STAMPS, SLICES, *self.plan.places)
        holds_evidence = any(folder == place or within(folder, place) for place in places)
        return holds_evidence or os.path.islink(self.tree.absolute(folder))
