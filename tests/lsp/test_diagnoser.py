"""A keystroke costs work only for the files that it affects, and leaves none out."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scip_fresh.lsp.diagnoser import Diagnoser, Scene, Text
from scip_fresh.lsp.diagnostics import Style
from scip_fresh.lsp.protocol import DiagnosticSettings
from scip_fresh.workspace.startup import open_workspace
from tests.support.repos import SAMPLES, Repo

NAMES = ("cart", "main", "unicode")
EDITS = {
    "shift": lambda text: "\n" + text,
    "append": lambda text: text + "# more\n",
    "rename": lambda text: text.replace("def total", "def other"),
    "revert": lambda text: text,
    "close": None,
}


def original(name):
    return (SAMPLES / f"python/shop/{name}.py").read_text(encoding="utf-8")


def scene_of(path):
    Repo.sample(path, "python", index=True).run("stamp", code=0)
    style = Style(DiagnosticSettings(), "utf-16", related_information=True)
    return Scene(open_workspace(str(path)).settled(), str(path), style, keeping_up=False)


def test_typing_redoes_only_the_files_whose_jumps_it_changes(tmp_path):
    scene, diagnoser = scene_of(tmp_path / "shop"), Diagnoser()
    uris = {name: (tmp_path / f"shop/shop/{name}.py").as_uri() for name in NAMES}
    texts = {uris[name]: Text(original(name), 0, False) for name in NAMES}
    last = diagnoser.diagnose(scene, texts)

    def redone_after(name, edit):
        nonlocal texts, last
        old = texts[uris[name]]
        texts = texts | {uris[name]: Text(EDITS[edit](old.text), old.serial + 1, True)}
        before, last = last, diagnoser.diagnose(scene, texts)
        return [name for name in NAMES if last[uris[name]] is not before[uris[name]]]

    assert redone_after("cart", "shift") == ["cart", "main"]
    assert redone_after("cart", "append") == ["cart"]
    assert redone_after("main", "append") == ["main"]
    assert last[uris["main"]].marks


def test_any_run_of_edits_gives_what_a_fresh_start_gives(tmp_path):
    scene = scene_of(tmp_path / "shop")

    @settings(max_examples=40, suppress_health_check=[HealthCheck.too_slow])
    @given(st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(list(EDITS))), min_size=4))
    def check(edits):
        diagnoser, texts = Diagnoser(), {}
        for serial, (name, edit) in enumerate(edits):
            uri = (tmp_path / f"shop/shop/{name}.py").as_uri()
            texts = {other: text for other, text in texts.items() if other != uri}
            if EDITS[edit]:
                texts[uri] = Text(EDITS[edit](original(name)), serial, True)
            assert diagnoser.diagnose(scene, texts) == Diagnoser().diagnose(scene, texts)

    check()
