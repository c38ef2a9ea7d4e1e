"""Puts questions to the build tool of a project that is being indexed."""

import os
from collections.abc import Collection

from scip_fresh.files.manifests import text_of
from scip_fresh.files.paths import join
from scip_fresh.files.reading import content_of
from scip_fresh.files.tree import Tree
from scip_fresh.indexers.build_report import BuildReport, FinishedRun
from scip_fresh.indexers.job import Launch
from scip_fresh.inputs.target import Target
from scip_fresh.reindex.runner import Control, IndexerFailedError, Run
from scip_fresh.workspace.runs import log_path


class BuildTool:
    """It runs under supervision as the indexer does, since it may download or run plugins."""

    def __init__(
        self, tree: Tree, target: Target, launch: Launch, scratch: str, control: Control
    ) -> None:
        self._tree = tree
        self._target = target
        self._launch = launch
        self._scratch = scratch
        self._control = control

    def prepare(self) -> None:
        """Runs what must come before the indexer, which is left to report any failure."""
        if self._launch.preparation:
            self.ask(list(self._launch.preparation))
            self._tree.rescan()

    def build_report(self, sources: list[str], documents: Collection[str]) -> BuildReport | None:
        """Returns what the tool says about the run that has just ended, if there is one to ask."""
        if self._launch.build_report is None:
            return None
        read, root = self._tree.read, self._target.root
        undocumented = (path for path in sources if path not in documents)
        missing = [path for path in undocumented if (read(join(root, path)) or b"").strip()]
        log = self._tree.absolute(log_path(self._target.path))
        return self._launch.build_report(FinishedRun(documents, missing, log, self.ask))

    def ask(self, argv: list[str]) -> str | None:
        """Runs a command in the project's folder. Returns all it printed, or None if it failed."""
        answer = os.path.join(self._scratch, "answer")
        doing, show = f"asking {os.path.basename(argv[0])}", self._control.progress
        control = self._control._replace(progress=lambda name, spent, _: show(name, spent, doing))
        run = Run(self._tree.workspace, self._target, control, log=answer)
        try:
            run.execute(Launch(argv, self._launch.env, ()), self._scratch, answer)
        except IndexerFailedError:
            return None
        return text_of(content_of(answer))
