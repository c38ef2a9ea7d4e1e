"""Updates an index by running its own indexer on the packages that were edited.

The home's `update.py` says which packages to run it on, and whether the result can be used.
"""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import chain
from types import ModuleType

from scip_fresh.files.digests import ABSENT, digest_file, digest_set
from scip_fresh.files.paths import parent, within
from scip_fresh.files.tree import Tree
from scip_fresh.inputs.stamps import Stamp
from scip_fresh.inputs.target import Target
from scip_fresh.model.text import count, sanitise
from scip_fresh.reindex.build import Build
from scip_fresh.reindex.build_tool import BuildTool
from scip_fresh.reindex.runner import Control, IndexerFailedError, Run
from scip_fresh.reindex.update.updater import Base, Edits
from scip_fresh.scip.reader import IndexFile, UnreadableIndexError
from scip_fresh.scip.splice import Pieces, splice
from scip_fresh.scip.wire import open_wire


class PackageUpdate:
    """One attempt. Whatever stands in its way leads to a full run, and is no fault."""

    def __init__(
        self, tree: Tree, target: Target, build: Build, home: ModuleType, control: Control
    ) -> None:
        self._tree = tree
        self._target = target
        self._build = build
        self._home = home
        self._control = control
        self._scratch = os.path.dirname(build.output)

    def run(self, base: Base, edits_since: Callable[[Stamp], Edits | None]) -> Stamp | None:
        """Writes the index to the build's output and returns its stamp, if that can be done."""
        tree, stamp = self._tree, base.stamp
        inputs = [*stamp.documents, *stamp.others]
        signatures = tree.digests.settled_signatures(inputs)
        try:
            if not self._redo(base):
                return None
        except (IndexerFailedError, UnreadableIndexError):
            return None
        finally:
            tree.rescan()
        # The copy is compared afresh, where the judge's own stamp would get the earlier answer.
        untouched = tree.digests.settled_signatures(inputs) == signatures
        unchanged = untouched and edits_since(stamp.model_copy()) == base.edits
        if not unchanged or tree.digests.of(self._target.path) != stamp.index_digest:
            return None
        documents = {**stamp.documents, **base.edits}
        now = {
            "documents": documents,
            "inputs_digest": digest_set(chain(documents.items(), stamp.others.items())),
            "index_digest": digest_file(self._build.output),
            "commit": tree.commit,
            "indexed_at": datetime.now(UTC).replace(microsecond=0),
            "built": "updated",
        }
        return stamp.model_copy(update=now)

    def _redo(self, base: Base) -> bool:
        tree, target, build = self._tree, self._target, self._build
        old = IndexFile(base.file)
        folders = set()
        for path, digest in base.edits.items():
            name = within(target.root, path) or ""
            document = next(old.decode(name), None) if digest != ABSENT else None
            if not (document and self._home.may_be_alone(document, tree.read(path) or b"")):
                return False
            folders.add(parent(name))
        tool = BuildTool(tree, target, build.launch, self._scratch, self._control)
        packages = self._home.packages_for(folders, tree.absolute(target.root), tool.ask)
        if not packages:
            return False
        launch = build.launch.with_arguments(*packages)
        Run(tree.workspace, target, self._control).execute(launch, self._scratch, build.output)
        new = IndexFile(build.output)
        names = [name for name in old.documents if parent(name) in folders]
        if set(names) != {name for name in new.documents if parent(name) in folders}:
            return False
        redone = [self._home.redone(next(old.decode(n)), next(new.decode(n))) for n in names]
        if None in redone:
            return False
        self._join(base.file, redone)
        total = count(len(base.stamp.documents), "document")
        self._control.say(f"Updated {len(names):,} of {total} in {sanitise(target.name)}.")
        return True

    def _join(self, old_file: str, documents: list[bytes]) -> None:
        new_file = os.path.join(self._scratch, "redone")
        with open(new_file, "wb") as file:
            file.writelines(documents)
        with open_wire(old_file) as old_wire, open_wire(new_file) as new_wire:
            old = Pieces(old_wire)
            splice(self._build.output, old, [Pieces(new_wire)], old.documents, lambda symbol: True)
