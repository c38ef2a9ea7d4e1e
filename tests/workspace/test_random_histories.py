"""Random histories: the one-shot verdict and the live server's must both equal an oracle's.

MODEL_EXAMPLES and MODEL_SEED give a longer or another run.
"""

import asyncio
import os
import posixpath
import re
import shutil
import subprocess
from contextlib import AsyncExitStack
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from lsprotocol.types import MessageType

from scip_fresh import check_workspace
from tests.support.client import BY_EVENT, serving
from tests.support.repos import Repo, changes_of

FOLDERS = ["pkg", "pkg/deep", "gen", "gen/sub"]
NAMES = ["a.py", "b.py", "skip_c.py", "x.lock", "notes.txt"]
paths = st.builds(posixpath.join, st.sampled_from(["", *FOLDERS]), st.sampled_from(NAMES))
contents = st.sampled_from([b"", b"a=1\n", b"a=2\n", b"a=1\r\n"])
RULES = ["gen/", "b.py", "deep/", "skip_c.py", "*.lock"]


class Oracle:
    """Compares bytes. It shares no code with the product, and asks git only what is tracked."""

    def __init__(self, repo):
        self.repo = repo
        self.runs = {}

    def files(self):
        found = (
            p for name in NAMES for f in ["", *FOLDERS] if (p := self.repo / f / name).is_file()
        )
        return {p.relative_to(self.repo.path).as_posix(): p.read_bytes() for p in found}

    def listed(self, files):
        tracked = set(self.repo.git("ls-files").split("\n"))
        rules = (self.repo / ".gitignore").read_text().split()

        def ignored(path):
            *folders, name = path.split("/")
            by_name = name in rules or (name.endswith(".lock") and "*.lock" in rules)
            return by_name or any(f"{folder}/" in rules for folder in folders)

        return {path for path in files if path in tracked or not ignored(path)}

    def inputs(self, files, listed, beside):
        return {
            path: content
            for path, content in files.items()
            if not path.endswith(".txt") and (path in listed or posixpath.dirname(path) in beside)
        }

    def documents(self, files):
        return {path for path in files if path.endswith(".py") and "skip_" not in path}

    def run_in_index(self):
        return re.search(rb"run<(\d+)>", (self.repo / "index.scip").read_bytes())[1]

    def note_reindex(self):
        files = self.files()
        listed = self.listed(files)
        beside = {posixpath.dirname(path) for path in self.documents(files) - listed}
        self.runs.setdefault(self.run_in_index(), (self.inputs(files, listed, beside), beside))

    def changes(self):
        then, beside = self.runs[self.run_in_index()]
        files = self.files()
        now = self.inputs(files, self.listed(files), beside)
        changes = dict.fromkeys(now.keys() - then.keys(), "added")
        for path, content in then.items():
            if files.get(path) != content:
                changes[path] = "modified" if path in files else "deleted"
        return changes


def summarise(report):
    changes = {path: change.split()[0] for path, change in changes_of(report).items()}
    return report["details"]["scip"]["state"], changes


@pytest.mark.timeout(0)
def test_random_histories_agree_with_the_oracle(tmp_path, stand_in):
    stand_in.before("version = f'run<{run}>'")
    runner, stack, serial, steps = asyncio.Runner(), AsyncExitStack(), count(), count()
    client = runner.run(stack.enter_async_context(serving()))
    client.answer = True

    class History(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.repo = Repo.create(tmp_path / str(next(serial)), {"a.py": "a=1\n"}, commit=False)
            self.repo.configure(stand_in.index)
            self.repo.commit(".gitignore", "gen/\n")
            self.oracle = Oracle(self.repo)
            client.statuses.clear()
            client.change_folders(added=[self.repo.path])
            self.reindex(force=False)

        def teardown(self):
            client.change_folders(removed=[self.repo.path])
            shutil.rmtree(self.repo.path, ignore_errors=True)

        def existing(self, choice):
            files = sorted(self.oracle.files())
            return self.repo / files[choice % len(files)] if files else None

        @rule(path=paths, content=contents)
        def write(self, path, content):
            self.repo.write(path, content)

        @rule(choice=st.integers(0, 30), content=contents, atomic=st.booleans())
        def edit_and_keep_the_mtime(self, choice, content, atomic):
            if path := self.existing(choice):
                before, written = path.stat(), path.with_suffix(".tmp") if atomic else path
                written.write_bytes(content)
                os.utime(written, ns=(before.st_atime_ns, before.st_mtime_ns))
                written.replace(path)

        @rule(choice=st.integers(0, 30), destination=paths)
        def rename(self, choice, destination):
            if path := self.existing(choice):
                (self.repo / destination).parent.mkdir(parents=True, exist_ok=True)
                path.replace(self.repo / destination)

        @rule(pair=st.permutations(["pkg/deep", "gen/sub"]))
        def rename_folder(self, pair):
            source, destination = (self.repo / folder for folder in pair)
            if source.exists() and not destination.exists():
                destination.parent.mkdir(exist_ok=True)
                source.rename(destination)

        @rule(choice=st.integers(0, 30))
        def delete(self, choice):
            if path := self.existing(choice):
                path.unlink()

        @rule(folder=st.sampled_from(FOLDERS))
        def delete_folder(self, folder):
            shutil.rmtree(self.repo / folder, ignore_errors=True)

        @rule(rules=st.sets(st.sampled_from(RULES)))
        def change_ignore_rules(self, rules):
            self.repo.write(".gitignore", "\n".join(sorted(rules)) + "\n")

        @rule(force=st.booleans())
        def commit(self, force):
            if force and (files := list(self.oracle.files())):
                self.repo.git("add", "--force", files[-1])
            self.repo.commit()

        @rule(branch=st.sampled_from(["main", "one", "deep/two"]))
        def switch(self, branch):
            self.repo.git("branch", branch, check=False)
            self.repo.git("switch", "--discard-changes", branch, check=False)

        @rule(action=st.sampled_from(["stash -u", "stash", "stash pop", "reset --hard HEAD~"]))
        def rewind(self, action):
            self.repo.git(*action.split(), check=False)
            conflicts = self.repo.git("ls-files", "--unmerged")
            if conflicts or not (self.repo / ".gitignore").exists():
                subprocess.run(["git", "reset", "-q", "--hard"], cwd=self.repo.path, check=True)

        @rule(force=st.booleans())
        def reindex(self, force):
            if self.oracle.documents(self.oracle.files()):
                argument = {"workspace": self.repo.path.as_uri(), "force": force}
                runner.run(client.execute("scipFresh.reindex", argument))
                assert all(said.type == MessageType.Info for said in client.messages)
                self.oracle.note_reindex()
                assert self.oracle.changes() == {}

        @invariant()
        def all_three_agree(self):
            changes = self.oracle.changes()
            one_shot = check_workspace(self.repo.path).model_dump(mode="json")
            assert summarise(one_shot) == ("stale" if changes else "fresh", changes)

            def agrees():
                status = client.status(self.repo.path)
                return status and not status["busy"] and status["report"] == one_shot

            try:
                runner.run(client.until(agrees, BY_EVENT))
            except AssertionError as error:
                raise AssertionError(f"{error}\nOne shot: {one_shot}") from None
            next(steps)

    examples = int(os.environ.get("MODEL_EXAMPLES", "6"))
    options = settings(
        max_examples=examples,
        stateful_step_count=50,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    try:
        machine = seed(int(os.environ.get("MODEL_SEED", "1")))(History)
        run_state_machine_as_test(machine, settings=options)
    finally:
        runner.run(stack.aclose())
        runner.close()
    taken = next(steps)
    print(f"{taken} steps")
    assert taken > 10 * examples
