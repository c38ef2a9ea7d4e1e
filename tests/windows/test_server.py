"""The Windows server, installed and as the extension packages it."""

import subprocess
import sys

from lsprotocol import types

from tests.support.client import PATIENCE
from tests.support.repos import TESTS
from tests.windows.wine import (
    WindowsRepo,
    sample_files,
    serving,
    start_windows,
    windows_path,
    windows_uri,
)

WITHOUT_PYTHON = r"C:\Program Files\Git\bin;C:\Program Files\nodejs;C:\npm"
IMPORT_EVERY_MODULE = """
import importlib, pkgutil, sys
sys.path.insert(0, sys.argv[1])
import scip_fresh
for module in pkgutil.walk_packages(scip_fresh.__path__, "scip_fresh."):
    if module.name != "scip_fresh.__main__":
        importlib.import_module(module.name)
"""


async def edit_and_reindex(repo):
    """Builds the index, sees an edit and its diagnostic unasked, and repairs the index."""
    async with serving(repo) as client:
        await client.execute()
        await client.shows("fresh", timeout=PATIENCE)
        uri = windows_uri(repo / "src/cart.ts", "c%3A")
        repo.prepend("src/cart.ts", "// More.\r\n")
        item = types.TextDocumentItem(uri, "typescript", 0, (repo / "src/cart.ts").read_text())
        client.lsp.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await client.shows("digest_mismatch", {"src/cart.ts": "modified"}, timeout=PATIENCE)
        await client.until(lambda: client.diagnostics.get(uri))
        await client.execute()
        status = await client.shows("fresh", timeout=PATIENCE)
        assert status["report"]["details"]["scip"]["built"] == "updated"
        await client.marks(uri)


async def test_the_server_repairs_a_typescript_index(folder):
    await edit_and_reindex(WindowsRepo.create(folder / "Ünï code", sample_files("typescript")))


async def test_the_packaged_server_needs_no_python(folder):
    script = TESTS.parent / "client-vscode/scripts/bundle_server.py"
    installed = folder / "Zoë Smith/bundled"
    subprocess.run([sys.executable, "-B", script, "win32-x64", installed], check=True)
    repo = WindowsRepo.create(folder / "app", sample_files("typescript"))
    bundled = windows_path(installed)
    repo.program = (rf"{bundled}\python\python.exe", "-I", "-S", rf"{bundled}\launch.py")
    repo.env["WINEPATH"] = WITHOUT_PYTHON
    assert repo.run("--probe", code=0).stdout == repo.program[0]
    # The server must need no part of the standard library that was left out.
    importing = (*repo.program[:3], "-c", IMPORT_EVERY_MODULE, rf"{bundled}\lib")
    importer = start_windows(*importing, env=repo.env)
    assert (importer.communicate()[1], importer.returncode) == ("", 0)
    await edit_and_reindex(repo)


async def test_both_spellings_of_a_drive_name_one_folder(project):
    lower, upper = (windows_uri(project.path, drive) for drive in ("c%3A", "C:"))
    async with serving(project, lower, upper) as client:
        await client.check(workspace=upper)
        assert {(s["workspace"], s["root"]) for s in client.statuses} == {(lower, lower)}
