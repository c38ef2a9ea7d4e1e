"""Runs an adapter's updates and full runs on a folder, with no stamps, and compares them."""

import os
import shutil
import subprocess
from pathlib import Path

from scip_fresh.files.patterns import Patterns
from scip_fresh.indexers.launch import plan_recipe
from scip_fresh.indexers.node.launch import order_of
from scip_fresh.indexers.trace import Trace
from scip_fresh.reindex.update.client import Client
from scip_fresh.reindex.update.engine import update
from scip_fresh.reindex.update.facts import CannotUpdateError
from tests.support.navigation import navigation_differences, unequal_pieces


class ForgetfulClient(Client):
    """Has each document made whole, with no part taken from the earlier one."""

    def index(self, paths, earlier, keys, output):
        return super().index(paths, {}, keys, output)


class Updating:
    """Indexes the project in full at once. Use it in a `with`, which ends its warm indexer."""

    def __init__(self, project, recipe, scratch, client_class=Client):
        self.client_class = client_class
        self.project, self.recipe, self.scratch = Path(project), recipe, Path(scratch)
        self.scratch.mkdir(parents=True, exist_ok=True)
        self.index = self.scratch / "updated.scip"
        self.client = None
        self.gaps = []
        shutil.move(self.full(), self.index)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cool()

    def edit(self, files, *, cold=False):
        """Writes the files, or deletes those given as None. Returns the documents made again."""
        for name, content in files.items():
            if content is None:
                (self.project / name).unlink()
            else:
                (self.project / name).parent.mkdir(parents=True, exist_ok=True)
                (self.project / name).write_bytes(content.encode())
        return self.update(files, cold=cold)

    def update(self, changed, *, cold=False):
        """Updates the index for files that have already changed."""
        launch = self.plan()
        if cold:
            self.cool()
        self.client = self.client or self.client_class(launch, str(self.project))
        try:
            done = update(self.client, order_of(launch), str(self.index), set(changed), self.gaps)
        except CannotUpdateError as error:
            error.add_note(self.client.output.decode(errors="replace"))
            raise
        self.gaps = done.gaps
        shutil.move(self.scratch / "out.scip", self.index)
        return done.redone

    def assert_same_as_full(self, *, byte_for_byte=True):
        full = self.full()
        assert navigation_differences(self.index, full) == []
        assert not byte_for_byte or unequal_pieces(self.index, full) == []

    def full(self):
        """Returns the path of a full run's index."""
        launch = self.plan()
        done = subprocess.run(launch.argv, cwd=self.project, env=launch.env, capture_output=True)
        assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
        return self.scratch / "out.scip"

    def cool(self):
        if self.client:
            self.client.close()
        self.client = None

    def plan(self):
        files = []
        for folder, folders, names in os.walk(self.project):
            folders[:] = [n for n in folders if n != "node_modules" and not n.startswith(".")]
            files += [Path(folder, name).relative_to(self.project).as_posix() for name in names]
        launch = plan_recipe(
            self.recipe,
            str(self.project),
            "",
            files=set(files),
            sources=sorted(filter(Patterns(self.recipe.sources).matches, files)),
            output=str(self.scratch / "out.scip"),
            scratch=str(self.scratch),
            seen=Trace(),
        )
        assert order_of(launch), launch.notices
        for path, text in launch.scratch_files.items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_text(text, encoding="utf-8")
        return launch
