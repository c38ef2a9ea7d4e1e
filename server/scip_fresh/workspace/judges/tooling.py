"""Holds the tools that made an index against those that a rebuild would use. It runs nothing."""

import json
import os
from functools import cached_property

from scip_fresh.files.digests import ABSENT, UNREADABLE
from scip_fresh.files.paths import join, parent, upwards, with_ancestors
from scip_fresh.files.tree import Tree
from scip_fresh.indexers.catalog import recipe_started_by
from scip_fresh.indexers.choices import PYTHON, Choices, files_among, has_answer
from scip_fresh.indexers.programs import local_folders, programs_in_order, rustup_behind
from scip_fresh.indexers.python.interpreter import MANAGER_FILES
from scip_fresh.indexers.recipe import NODE_BIN, Recipe
from scip_fresh.inputs.stamps import Stamp, choice_notes, tool_path
from scip_fresh.inputs.target import Target


class Tooling:
    """The indexer and the environment of one stamp. It answers each question once."""

    def __init__(self, tree: Tree, target: Target, stamp: Stamp) -> None:
        self._tree = tree
        self._target = target
        self._stamp = stamp
        self.files = files_among(stamp.indexer)
        self._recipe = recipe = _sought_by_name(target, stamp)
        self._local_bin = NODE_BIN if target.command else recipe.local_bin if recipe else ""
        names = [f"{self._local_bin}/{recipe.command[0]}"] if recipe and self._local_bin else []
        names += MANAGER_FILES if has_answer(stamp.indexer, PYTHON) else ()
        self.steering = {join(folder, name) for folder in upwards(target.root) for name in names}
        """The workspace's files whose coming or change can lead to another program."""
        # An event on a whole folder reaches only the files that are known.
        for path in self.steering:
            tree.digests.of(path)

    def edited(self) -> dict[str, str]:
        """Returns the present digest of each of the indexer's files that has changed."""
        # An indexer that is gone from this machine says nothing about the index.
        return {
            path: now
            for path, recorded in self.files.items()
            if (now := self._tree.digests.of(path)) not in (recorded, ABSENT, UNREADABLE)
        }

    @cached_property
    def environment(self) -> list[str]:
        """A clause for each thing that this process's environment would choose otherwise."""
        notes = self._tree.absolute(choice_notes(self._stamp.path))
        choices = Choices(self._tree.workspace, self._stamp.root, notes)
        return choices.changes_since(self._stamp.indexer, self._sought)

    @cached_property
    def newcomer(self) -> str | None:
        """The path of another version of the indexer, if that is the one which would now run."""
        recipe, tree, root = self._recipe, self._tree, self._target.root
        if recipe is None:
            return None
        first = local_folders(tree.workspace, root, self._local_bin)
        package = "" if self._target.command else recipe.package
        for program in programs_in_order(recipe.command[0], tree.absolute(root), first, package):
            # The last is the package's manifest, if it has one. Launchers differ between copies.
            telling = tool_path(tree.workspace, program.identity[-1])
            if telling in self.files or self._is_the_same(telling, recipe):
                return None
            if not rustup_behind(program.path):  # Only running rustup tells if it has the tool.
                return tool_path(tree.workspace, program.path)
        return None

    def _sought(self) -> list[str] | None:
        """An adapter asks for each module by its name. An indexer by itself may list folders."""
        stamp = self._stamp
        if stamp.caveat or stamp.command or not stamp.observed:
            return None
        known = (*stamp.observed.entries, *stamp.documents, *stamp.others)
        return [*known, *with_ancestors(map(parent, known))]

    def _is_the_same(self, path: str, recipe: Recipe) -> bool:
        if self.files or os.path.basename(path) != "package.json":
            return self._tree.digests.of(path) in (*self.files.values(), ABSENT, UNREADABLE)
        try:  # The index was built through npx.
            return bool(json.loads(self._tree.read(path) or b"")["version"] == recipe.npx_version)
        except (ValueError, LookupError, TypeError):
            return False


def _sought_by_name(target: Target, stamp: Stamp) -> Recipe | None:
    """Returns the recipe of the indexer that was looked for by its name, if one was."""
    if not (stamp.tool and stamp.built != "adopted" and target.is_built_as(stamp)):
        return None
    return recipe_started_by(target.command) if target.command else target.recipe
