"""Lends one re-index a running adapter, for an update or for a full run that leaves it warm."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from scip_fresh.indexers.node.launch import Order
from scip_fresh.indexers.started_programs import without_supplied_folders
from scip_fresh.indexers.trace import NodeTrace
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.inputs.target import Target
from scip_fresh.model.errors import BuildError
from scip_fresh.model.names import CONFIG_FILE
from scip_fresh.model.text import sanitise
from scip_fresh.reindex import store, trust
from scip_fresh.reindex.build import Build
from scip_fresh.reindex.runner import Control
from scip_fresh.reindex.update.client import Client
from scip_fresh.reindex.update.facts import CannotUpdateError
from scip_fresh.reindex.update.warm import Indexer, WarmIndexers
from scip_fresh.workspace.runs import LOGS, log_path


class Loan:
    """The use of an adapter for the run that `build` has planned."""

    def __init__(
        self,
        workspace: str,
        target: Target,
        build: Build,
        order: Order,
        control: Control,
        warm: WarmIndexers,
    ) -> None:
        self.order = order
        self._workspace = workspace
        self._target = target
        self._control = control
        self._warm = warm
        self._launch = build.launch._replace(
            env=without_supplied_folders(build.launch.env, workspace)
        )
        self._started_as = self._launch.argv[:-1], self._launch.env, order["maker"], build.indexer
        self._started = time.monotonic()
        self._made_all: Indexer | None = None

    @contextmanager
    def indexer(self, can_catch_up: Callable[[Stamp], bool]) -> Iterator[Indexer]:
        """Yields the warm indexer, if it can catch up from its last stamp, or else a new one."""

        def fits(indexer: Indexer) -> bool:
            stamp = indexer.stamp
            return indexer.started_as == self._started_as and bool(stamp and can_catch_up(stamp))

        def start() -> Indexer:
            trust.require(self._workspace, self._target, self._control.consent)
            return Indexer(Client(self._launch, self.order["job"]["root"]), self._started_as)

        os.makedirs(os.path.dirname(self.order["output"]), exist_ok=True)
        key = self._workspace, self._target.path
        with self._warm.lend(key, fits, start, self._control.check_cancelled) as indexer:
            indexer.client.waiting = self._waiting
            yield indexer

    def run_in_full(self) -> NodeTrace | None:
        """Has a new indexer write the whole index. Returns None if an ordinary run should try."""
        try:
            with self.indexer(lambda stamp: False) as indexer:
                trace = indexer.complete(indexer.client.index_all(self.order))
        except CannotUpdateError:
            return None
        self._made_all = indexer
        store.state_folder(self._workspace, LOGS)
        log = os.path.join(self._workspace, log_path(self._target.path))
        store.write(os.path.dirname(self.order["gaps"]), log, indexer.client.output)
        return trace

    def note_full_run(self, stamp: Stamp) -> None:
        """Tells the indexer that made a whole index which files it has seen."""
        if self._made_all and not stamp.caveat:
            self._made_all.stamp = stamp

    def _waiting(self, doing: str) -> None:
        self._control.check_cancelled()
        elapsed = time.monotonic() - self._started
        if elapsed > self._target.timeout:
            raise BuildError(
                f"The indexer was stopped after {self._target.timeout:g} seconds. "
                f"If it needs longer, raise timeout in {CONFIG_FILE}."
            )
        self._control.progress(self._target.name, elapsed, sanitise(doing, 300))
