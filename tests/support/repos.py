"""A real git repository, driven through the real command line."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]
SAMPLES = TESTS / "samples"
SCIP_FRESH = [sys.executable, "-m", "scip_fresh"]
STAND_IN = [sys.executable, "-S", str(TESTS / "support" / "stand_in.py")]
PYPROJECT = '[project]\nname = "demo"\nversion = "1.0"\n'


class Repo:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.env = {}
        self.wrapper = []

    @classmethod
    def create(cls, path, files, *init_options, commit=True):
        repo = cls(path)
        repo.git("init", "--initial-branch=main", *init_options)
        for name, content in files.items():
            repo.write(name, content)
        if commit:
            repo.commit()
        return repo

    @classmethod
    def sample(cls, path, language, *, index=False):
        shutil.copytree(SAMPLES / language, path, ignore=shutil.ignore_patterns("index.scip"))
        repo = cls.create(path, {})
        if index:
            shutil.copy(SAMPLES / language / "index.scip", path)
        return repo

    def __truediv__(self, name):
        return self.path / name

    def write(self, name, content):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def prepend(self, name, text):
        self.write(name, text.encode() + (self / name).read_bytes())

    def configure(self, *indexes, **top):
        lines = [f"{key} = {json.dumps(value)}" for key, value in top.items()]
        for index in indexes:
            lines += ["[[index]]", *(f"{k} = {json.dumps(v)}" for k, v in index.items())]
        self.write("scip-fresh.toml", "\n".join(lines) + "\n")

    def git(self, *arguments, check=True):
        done = subprocess.run(
            ["git", "-c", "protocol.file.allow=always", *map(str, arguments)],
            cwd=self.path,
            capture_output=True,
            stdin=subprocess.DEVNULL,
        )
        assert not (check and done.returncode), done.stderr
        return os.fsdecode(done.stdout).strip()

    def commit(self, name=None, content=None):
        if name:
            self.write(name, content)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "change")
        return self.git("rev-parse", "HEAD")

    def start(self, *arguments, cwd=".", **options):
        return subprocess.Popen(
            [*self.wrapper, *SCIP_FRESH, *map(str, arguments)],
            cwd=self / cwd,
            env=os.environ | self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            **options,
        )

    def run(self, *arguments, code=None, **options):
        with self.start(*arguments, **options) as process:
            out, err = process.communicate()
        assert "Traceback" not in err and "SCIP_FRESH_DEBUG" not in err, err
        assert code is None or process.returncode == code, (process.returncode, out, err)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def reindex(self, *arguments):
        return self.run("reindex", *arguments, code=0)

    def report(self, code=None, **options):
        return json.loads(self.run("check", "--json", code=code, **options).stdout)

    def expect(self, outcome, changes=None, name="scip", **reason):
        """Asserts the verdict: `fresh`, a reason's kind, or an error's identifier."""
        done = self.run("check", "--json")
        report = json.loads(done.stdout)
        assert outcome_of(report, name) == outcome, report
        if len(report["details"]) == 1:
            stale = outcome in ("commits_behind", "digest_mismatch", "coverage_gap")
            assert done.returncode == (0 if outcome == "fresh" else 1 if stale else 3)
        if changes is not None:
            assert changes_of(report, name) == changes
        for key, value in reason.items():
            assert report["index_health"][name]["freshness"]["reason"][key] == value
        return report["details"][name] | {"warnings": report["warnings"]}

    def contents(self):
        """Returns every file's bytes and modification time, `.git` included."""
        files = [path for path in self.path.rglob("*") if path.is_file()]
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def outcome_of(report, name="scip"):
    reason = report["index_health"][name]["freshness"].get("reason")
    return reason.get("message", reason["kind"]) if reason else "fresh"


def changes_of(report, name="scip"):
    """Returns `{path: change}`, with the role after the change unless it is a source."""
    changes = report["details"][name]["changes"]
    return {c["path"]: f"{c['change']} {c['role']}".removesuffix(" source") for c in changes}


class StandIn:
    """Steers the stand-in indexer."""

    def __init__(self, home):
        self.home = home
        self.home.mkdir()
        self.index = {"command": [*STAND_IN, "{output}"], "inputs": ["*.py", "*.lock"]}

    @property
    def pids(self):
        runs = self.home / "runs"
        return [int(pid) for pid in runs.read_text().split()] if runs.exists() else []

    @property
    def runs(self):
        return len(self.pids)

    def before(self, code):
        (self.home / "before.py").write_text(code)

    def after(self, code):
        (self.home / "after.py").write_text(code)

    def install_as(self, name, folder, version="1.0"):
        """Puts it in `folder` under a real indexer's name."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f'#!/bin/sh\n# {version}\nexec {" ".join(STAND_IN)} "$@"\n')
        (folder / name).chmod(0o755)

    def pause(self, also=""):
        """Makes each run stop at its start. Returns the gate that a test waits at and opens."""
        gate = Gate(self.home)
        self.before(f"{also}\nopen(home / 'arrived', 'w').close()\nopen(home / 'go').close()")
        return gate


class Gate:
    """Two named pipes: opening one blocks until the other side opens it too."""

    def __init__(self, home):
        self.home = home
        os.mkfifo(home / "arrived")
        os.mkfifo(home / "go")

    def await_arrival(self):
        (self.home / "arrived").read_text()

    def release(self):
        (self.home / "go").write_text("")
