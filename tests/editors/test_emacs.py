"""Emacs in batch mode, with Eglot configured by the snippet in the docs."""

import json
import subprocess
from pathlib import Path

SESSION = Path(__file__).with_name("emacs_session.el")


def test_fresh_edit_stale_quick_fix_fresh_each_show_in_the_editor(
    program, snippets, editor_environment, shop, tmp_path
):
    configuration = tmp_path / "init.el"
    configuration.write_text(snippets["elisp"], encoding="utf-8")

    emacs = [program("emacs"), "--batch", "--funcall", "package-initialize"]
    session = subprocess.run(
        [*emacs, "--load", configuration, "--load", SESSION],
        cwd=shop,
        env=editor_environment | {"HOME": str(tmp_path), "LC_ALL": "C.UTF-8"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )

    assert session.returncode == 0, session.stderr
    seen = json.loads(session.stdout)
    assert "this file changed after the index was built" in seen["message"]
    assert seen["marked"] == "Cart"
    assert seen["fixes"] == ["Re-index now"]
    assert seen["after the fix returned"] != "SCIP: fresh"
