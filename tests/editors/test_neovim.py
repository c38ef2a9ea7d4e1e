"""Headless Neovim, configured by the snippet in the docs."""

import json
import subprocess
from pathlib import Path

import pytest

SESSION = Path(__file__).with_name("neovim_session.lua")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_fresh_edit_stale_quick_fix_fresh_each_show_in_the_editor(
    encoding, program, snippets, editor_environment, shop, tmp_path
):
    configuration = tmp_path / "init.lua"
    configuration.write_text(snippets["lua"], encoding="utf-8")

    session = subprocess.run(
        [program("nvim"), "--headless", "-n", "-u", configuration, "-l", SESSION, encoding],
        cwd=shop,
        env=editor_environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )

    assert session.returncode == 0, session.stderr
    seen = json.loads(session.stdout)
    assert seen["encoding"] == encoding
    assert ["digest_mismatch", 0, "// 🛒 für alle"] in seen["edited"]
    assert ["moved_definition", 1, "Cart"] in seen["referring"]
    assert [title[:12] for title in seen["fixes"]] == ["Re-index now"]
