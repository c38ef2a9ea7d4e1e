"""Helix in a terminal, configured by the snippet in the docs."""

import re
import select
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

# Helix's status line shows this dot beside each count of diagnostics.
DIAGNOSTIC_COUNT = re.compile(r"src/cart\.ts.*● \d")


class Terminal:
    """A program in a tmux server of its own, whose control client reports each redraw."""

    def __init__(self, tmux: list[str], command: str, cwd: Path, env: dict[str, str]) -> None:
        self._tmux = tmux
        self._control = subprocess.Popen(
            [*tmux, "-C", "new-session", "-x", "200", "-y", "40", command],
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )

    def press(self, *keys: str) -> None:
        self._ask("send-keys", *keys)

    def wait_until(self, shows: Callable[[str], object]) -> None:
        deadline = time.monotonic() + 60
        events = self._control.stdout
        while True:
            screen = self._ask("capture-pane", "-p")
            if shows(screen):
                return
            ready, _, _ = select.select([events], [], [], max(0, deadline - time.monotonic()))
            assert ready and events.read(65536), f"The screen stayed like this:\n{screen}"

    def close(self) -> None:
        self._ask("kill-server")
        self._control.communicate()

    def _ask(self, *command: str) -> str:
        return subprocess.run([*self._tmux, *command], capture_output=True, encoding="utf-8").stdout


@pytest.fixture
def helix(program, snippets, editor_environment, shop, tmp_path) -> Iterator[Terminal]:
    configuration = Path(editor_environment["XDG_CONFIG_HOME"], "helix")
    configuration.mkdir(parents=True)
    (configuration / "languages.toml").write_text(snippets["toml"], encoding="utf-8")
    (configuration / "config.toml").write_text(
        '[editor.statusline]\ndiagnostics = ["info", "warning", "error"]\n', encoding="utf-8"
    )
    tmux = [program("tmux"), "-u", "-f", "/dev/null", "-S", str(tmp_path / "tmux")]
    terminal = Terminal(tmux, f"exec '{program('hx')}' src/cart.ts", shop, editor_environment)
    yield terminal
    terminal.close()


def test_edit_diagnostic_quick_fix_fresh_each_show_in_the_editor(helix, shop, editor_environment):
    helix.wait_until(lambda screen: "export interface Item" in screen)
    helix.press("[", "Space", ":write", "Enter", "g", "g")
    helix.wait_until(DIAGNOSTIC_COUNT.search)

    helix.press("Space", "a")
    helix.wait_until(lambda screen: "Re-index now" in screen)
    helix.press("Enter")

    helix.wait_until(lambda screen: "cart.ts" in screen and not DIAGNOSTIC_COUNT.search(screen))
    subprocess.run(["scip-fresh", "check"], cwd=shop, env=editor_environment, check=True)
