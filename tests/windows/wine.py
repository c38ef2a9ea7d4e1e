"""A repository on Wine's drive C, driven through the Windows command line and server."""

import os
import subprocess
from contextlib import asynccontextmanager

from lsprotocol import types

from tests.support.client import Client
from tests.support.repos import SAMPLES, TESTS, Repo

RUN = str(TESTS.parent / ".ci/wine/run")
DRIVE = (TESTS.parent / ".tools/wine/prefix/drive_c").resolve()
PYTHON = r"C:\Python312\python.exe"


def is_installed():
    return (DRIVE / "venv/Scripts/scip-fresh.exe").exists()


def windows_path(path):
    """Returns how Windows spells a path. Wine shows all that lies off drive C as drive Z."""
    spelled = f"C:/{path.relative_to(DRIVE)}" if path.is_relative_to(DRIVE) else f"Z:{path}"
    return spelled.replace("/", "\\")


def windows_uri(path, drive="C:"):
    return f"file:///{drive}" + path.as_uri().removeprefix(DRIVE.as_uri())


def start_windows(*command, cwd=None, env=None):
    return subprocess.Popen(
        [RUN, *map(str, command)],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


class WindowsRepo(Repo):
    """Linux's git sets it up, which is quicker. scip-fresh then asks Windows' git."""

    program = ("scip-fresh",)

    @classmethod
    def create(cls, path, files, *init_options, commit=True):
        repo = super().create(path, files, *init_options, commit=commit)
        for key, value in {"ignorecase": "true", "filemode": "false", "symlinks": "false"}.items():
            repo.git("config", f"core.{key}", value)
        return repo

    def start(self, *arguments, cwd="."):
        return start_windows(*self.program, *arguments, cwd=self / cwd, env=self.env)

    def use_stand_in(self, stand_in, **settings):
        """Configures the stand-in indexer, which starts far sooner than a real one."""
        self.env["STAND_IN"] = windows_path(stand_in.home)
        script = windows_path(TESTS / "support/stand_in.py")
        self.configure(stand_in.index | {"command": [PYTHON, "-S", script, "{output}"]} | settings)


def sample_files(language):
    """Returns the sources of one of the sample projects."""
    top = SAMPLES / language
    files = (path for path in top.rglob("*") if path.is_file() and path.name != "index.scip")
    return {str(path.relative_to(top)): path.read_bytes() for path in files}


@asynccontextmanager
async def serving(repo, *uris):
    """Yields a client of the Windows server. By default it opens the folder as VS Code does."""
    client = Client()
    client.lsp.capabilities = types.ClientCapabilities()
    await client.lsp.start_io(RUN, *repo.program, "server", env=os.environ | repo.env)
    folders = [types.WorkspaceFolder(uri, "") for uri in uris or [windows_uri(repo.path, "c%3A")]]
    try:
        # This names no editor's process, since a Linux process has no id under Wine.
        await client.lsp.initialize_async(
            types.InitializeParams(client.lsp.capabilities, workspace_folders=folders)
        )
        client.lsp.initialized(types.InitializedParams())
        await client.check()
        yield client
        await client.lsp.shutdown_async(None)
        client.lsp.exit(None)
        assert await client.process.wait() == 0
    finally:
        if client.process.returncode is None:
            client.process.stdin.close()
            client.process.kill()
        await client.lsp.stop()
