"""The engine redoes exactly what an edit reaches, shown with a toy language."""

import os
import random
from pathlib import Path

import pytest

from scip_fresh.indexers.choices import Choices
from scip_fresh.indexers.job import Job, Launch
from scip_fresh.indexers.node.launch import through_adapter, with_threads
from scip_fresh.indexers.programs import Program
from scip_fresh.indexers.recipe import Recipe
from scip_fresh.indexers.trace import Trace
from scip_fresh.model.errors import CancelledError
from scip_fresh.reindex.update.facts import CannotUpdateError
from tests.support.indexes import encode_document, encode_metadata
from tests.support.updating import Updating

TOY = Recipe("toy", "toy", 0, (), ("*.toy",), (), (), (), "", package="toy", npx_version="1")
FILES = {
    "base.toy": "def a 1",
    "middle.toy": "def b 1 a\nimport os",
    "top.toy": "use b\nimport os",
    "apart.toy": "use missing\nimport sys",
}


class Toy(Updating):
    threads = 1

    def plan(self):
        manifest = self.scratch / "package.json"
        manifest.write_text('{"name": "toy", "version": "1"}')
        sources = sorted(os.listdir(self.project))
        folders = str(self.scratch), str(self.scratch / "out.scip")
        program = Program("toy", (str(manifest),))
        choices = Choices(str(self.project), "")
        job = Job(TOY, str(self.project), "", sources, sources, *folders, program, Trace(), choices)
        adapter = Path(__file__).with_name("toy_adapter.js")
        launch = through_adapter(job, Launch([], dict(os.environ), ()), adapter, "1", {})
        launch = with_threads(launch, self.threads)
        for path, text in launch.scratch_files.items():
            Path(path).write_text(text)
        return launch


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "project").mkdir()
    for name, text in FILES.items():
        (tmp_path / "project" / name).write_text(text)
    with Toy(tmp_path / "project", TOY, tmp_path / "scratch") as toy:
        yield toy


@pytest.mark.parametrize(
    ("edit", "redone"),
    [
        ({"base.toy": "a comment\ndef a 1"}, {"base.toy"}),
        ({"base.toy": "def a 2"}, {"base.toy", "top.toy"}),
        ({"base.toy": None}, {"top.toy"}),
        ({"new.toy": "def missing 1"}, {"new.toy", "apart.toy"}),
        ({"base.toy": "def a 1\ndef * 1"}, set(FILES)),
        ({"top.toy": "use b", "apart.toy": "import re"}, {"top.toy", "apart.toy"}),
    ],
)
def test_an_edit_redoes_only_what_it_reaches(toy, edit, redone):
    assert toy.edit(edit) == redone
    assert toy.index.read_bytes() == toy.full().read_bytes()


def test_drawn_edits_leave_the_bytes_of_a_full_run(toy):
    draw = random.Random(1)
    for step in range(60):
        name = f"{draw.randrange(6)}.toy"
        a, b, c, d = draw.choices("abcde", k=4)
        lines = [f"def {a} {draw.randrange(2)} {b}", f"use {c}", f"import {d}"]
        gone = (toy.project / name).exists() and draw.random() < 0.2
        toy.edit({name: None if gone else "\n".join(draw.sample(lines, 2))}, cold=step % 20 == 0)
        if step % 6 == 5:
            assert toy.index.read_bytes() == toy.full().read_bytes()


def test_a_long_wave_is_shared_with_another_thread(toy):
    toy.threads = 2
    slow = {f"{number}.toy": f"slow {toy.scratch / 'helped'}\nimport os" for number in range(300)}
    assert toy.edit(slow) == set(slow)
    assert (toy.scratch / "helped").exists()
    assert toy.index.read_bytes() == toy.full().read_bytes()


def test_an_adapter_that_throws_gives_up_and_leaves_its_message(toy):
    with pytest.raises(CannotUpdateError, match="the adapter stopped"):
        toy.edit({"base.toy": "crash"})
    assert b"The toy broke." in toy.client.output


def test_another_programs_index_is_not_updated(toy):
    toy.index.write_bytes(encode_metadata() + b"".join(map(encode_document, FILES)))
    with pytest.raises(CannotUpdateError, match="another program"):
        toy.edit({"base.toy": "def a 2"})


def test_an_index_that_is_cut_off_is_not_updated(toy):
    toy.index.write_bytes(toy.index.read_bytes()[:-1])
    with pytest.raises(CannotUpdateError, match="cut off"):
        toy.edit({"base.toy": "def a 2"})


def test_a_busy_adapter_ends_when_its_input_closes(toy):
    toy.edit({"top.toy": ""})
    client = toy.client

    def cancel_once_it_hangs(doing):
        if b"Indexing base.toy" in client.output:
            raise CancelledError("Stop.")

    client.waiting = cancel_once_it_hangs
    with pytest.raises(CancelledError):
        toy.edit({"base.toy": "hang"})
    client._process.stdin.close()
    assert client._process.wait(60)
