"""An updated index has the documents of a full one, and an edit redoes only what it can affect."""

import os
import random

import pytest

from scip_fresh.indexers.python import RECIPE
from scip_fresh.scip.splice import Pieces
from scip_fresh.scip.wire import open_wire
from tests.indexers.folder import Folder
from tests.indexers.python.projects import environment, pyproject
from tests.support.updating import Updating

# Each file is a list of parts, and each part a list of what it can be. None deletes the file.
CHOICES = {
    "pets/kinds.py": [
        ["class Cat:\n  def speak(self): ...\n", 'class Cat:\n  def speak(self):\n    "Mews."\n'],
        ["class Dog:\n  def speak(self): ...\n", "class Dog(Cat): ...\n", "Dog = Cat\n", ""],
    ],
    "pets/making.py": [
        ["from .kinds import Cat, Dog\n", "from .kinds import Cat as Dog, Dog as Cat\n"],
        ["def make():\n  return Cat()\n", "def make():\n  return Dog()\n",
         "def make() -> Cat:\n  return Dog()\n", "def make():\n  yield Cat()\n",
         "def make():\n  # type: () -> Dog\n  return Cat()\n"],
        ["def pick(a, b):\n  return a\n", "def pick(a, b):\n  return b\n",
         "def pick(b, a):\n  return a\n"],
        ["def wrap(f):\n  return f\n", "def wrap(f) -> type[Dog]: ...\n"],
        ["kind = Cat\n", "kind = Dog\n", "kind = Cat\nkind = Dog\n"],
        ["", "assert issubclass(kind, Dog)\n", "del kind\n", "stop = exit()\n"],
        ["favourite = kind()\n", "if True:\n  favourite = Dog()\n", "favourite: Dog\n",
         "favourite = kind()  # type: Dog\n"],
        ["def late():\n  from .kinds import Cat as It\n  return It()\n",
         "def late():\n  from .extra import It\n  return It()\n"],
    ],
    "pets/homes.py": [
        ["from dataclasses import dataclass\nfrom .making import *\n"],
        ["class Base:\n  def __init__(self):\n    self.pet = make()\n",
         "class Base:\n  def __init__(self):\n    self.pet = Dog()\n",
         "class Base:\n  def other(self):\n    self.pet: Dog = None\n"],
        ["class Home(Base):\n", "class Home:\n", "class Home(Cat, Base):\n"],
        ["  pass\n", "  pet = Dog()\n", "  @property\n  def pet(self):\n    return favourite\n"],
        ["@wrap\ndef wrapped():\n  return Cat()\n", "def wrapped():\n  return Cat()\n"],
        ["@dataclass\n", ""],
        ["class Bill:\n  owed: Cat\n", "class Bill:\n  paid: Dog\n  owed: Dog\n",
         "class Bill:\n  owed: Cat\n  def __init__(self, paid): ...\n"],
    ],
    "pets/__init__.py": [
        ["from .homes import *\n", "from .homes import *\nfrom .extra import *\n",
         "from . import homes\nfrom .homes import *\n__all__ = ['Home', 'extra']\n", None],
        ["", "from .kinds import Dog as Cat\n", "def __getattr__(name) -> Dog: ...\n"],
    ],
    "pets/extra.py": [
        [None, "class It:\n  def speak(self): ...\n", "from pets import *\nIt = Dog\nmake = It\n"],
        ["", "__all__ = ['It']\n"],
    ],
    "pets/extra/__init__.py": [[None, None, "from ..kinds import Dog as It\n"]],
    "pets/kinds.pyi": [[None, None, "class Cat:\n  def speak(self) -> int: ...\n"]],
    "pets/roles.py": [
        ["from typing import Protocol, TypedDict, overload\nfrom .kinds import *\n"],
        ["class Talker(Protocol):\n"],
        ["  def speak(self): ...\n", "  def speak(self): ...\n  def sing(self): ...\n"],
        ["@overload\ndef match(a: Talker) -> Cat: ...\n@overload\ndef match(a) -> Dog: ...\n"],
        ["class Row(TypedDict):\n  pet: Cat\n", "class Row(TypedDict):\n  pet: Dog\n"],
    ],
    "uses_roles.py": [
        ["from pets.roles import *\nmatch(Cat()).speak()\ndef f(row: Row): row['pet'].speak()\n"]
    ],
    "src/plain.py": [["value = 1\n", None]],
    "plain.py": [[None, "value = 2\n"]],
    "src/__init__.py": [[None, None, ""]],
    "space/inner.py": [[None, "from pets import make\n", "def broken(:\n"]],
    "uses_star.py": [["from pets import *\nHome().pet.speak(), make().speak(), extra.It, It\n"]],
    "uses_module.py": [["import pets.making\npets.making.late().speak(), pets.Cat, pets.no\n"]],
    "uses_call.py": [["from pets.making import *\npick(Cat(), Dog()).speak(), pick(a=1, b=2)\n"]],
    "uses_value.py": [["from pets.making import favourite\nfavourite.speak()\n"]],
    "uses_decorated.py": [["from pets.homes import wrapped\nwrapped().speak()\n"]],
    "uses_fields.py": [["from pets.homes import Bill\nBill(owed=1, paid=2).owed.speak()\n"]],
    "uses_base.py": [["from pets.homes import Home\nclass Flat(Home):\n  def speak(self): ...\n"]],
    "uses_hover.py": [["from pets import Cat\nclass A:\n  def f(self):\n    self.g = Cat.speak\n"]],
    "uses_files.py": [["from plain import value\nimport space\nfrom space.inner import make\n"]],
}  # fmt: skip
FACTS_TAG = b"\xca\xb5\x03"
STEPS = int(os.environ.get("UPDATE_STEPS", "8"))


def assert_same_as_full(updating):
    """The facts at a document's end may differ, as a call that is new in a module adds needs."""

    def contents(path):
        with open_wire(str(path)) as wire:
            pieces = Pieces(wire)
            whole = {name: piece.read() for name, piece in pieces.documents.items()}
            cut = {n: b[b.index(n.encode()) : b.index(FACTS_TAG)] for n, b in whole.items()}
            return cut | {name: piece.read() for name, piece in pieces.externals.items()}

    assert contents(updating.index) == contents(updating.full())


def text_of(parts):
    return None if None in parts else "".join(parts)


@pytest.fixture
def start(tmp_path):
    def start(files):
        folder = Folder(tmp_path / "project")
        folder.write({"pyproject.toml": pyproject("demo")} | environment())
        folder.write({name: text for name, text in files.items() if text is not None})
        return Updating(folder.path, RECIPE, tmp_path / "scratch")

    return start


def test_drawn_edits_leave_the_index_of_a_full_run(start):
    """`UPDATE_STEPS=500 UPDATE_SEED=2` runs a longer history."""
    draw = random.Random(int(os.environ.get("UPDATE_SEED", "1")))
    chosen = {name: [part[0] for part in parts] for name, parts in CHOICES.items()}
    texts = {name: text_of(parts) for name, parts in chosen.items()}
    slots = [(n, i) for n, parts in CHOICES.items() for i, p in enumerate(parts) if len(p) > 1]
    with start(texts) as updating:
        for step in range(STEPS):
            edits = {}
            while not edits:
                name, at = draw.choice(slots)
                chosen[name][at] = draw.choice(CHOICES[name][at])
                edits = {name: text} if (text := text_of(chosen[name])) != texts[name] else {}
            texts |= edits
            print(step, edits, updating.edit(edits, cold=draw.random() < 0.2))
            assert_same_as_full(updating)


def test_an_edit_redoes_only_the_files_that_can_see_it(start):
    library = (
        "import abc, dataclasses\n@dataclasses.dataclass\n"
        'class Cat(abc.ABC):\n  def speak(self, loud) -> None:\n    "Mews."\n    print(1)\n'
        "def make():\n  return Cat()\n"
        "def count() -> int:\n  return 1\n"
        "pet = eval('')  # type: int\n"
    )
    users = {
        "owns.py": "from lib import pet\npet.speak\n",
        "speaks.py": "from lib import Cat\nCat().speak(loud=1)\n",
        "makes.py": "import lib\nlib.make().speak\n",
        "counts.py": "from lib import count\ncount().real\n",
        "hopes.py": "from lib import later\nimport newcomer\n",
    }
    edits = [
        ("print(1)", "print(2)\n    return", set()),
        ("Mews.", "Purrs.", set()),
        ("@data", "# A comment.\nimport os\nLIMIT = int(3)\n@data", set()),
        ("def make", "  def purr(self): ...\ndef make", set()),
        ("return Cat()", "return None", {"makes.py"}),
        ("-> int", "-> str", {"counts.py"}),
        ("loud", "soft", {"speaks.py"}),
        ("def count", "later = 1\ndef count", {"hopes.py"}),
        ("type: int", "type: Cat", {"owns.py"}),
    ]
    with start({"lib.py": library} | users) as updating:
        for old, new, others in edits:
            library = library.replace(old, new)
            assert set(updating.edit({"lib.py": library})) == {"lib.py", *others}, new
        assert set(updating.edit({"newcomer.py": ""}, cold=True)) == {"newcomer.py", "hopes.py"}
        assert_same_as_full(updating)


def test_an_ignored_file_has_a_document_for_as_long_as_it_is_imported(start):
    files = {
        "pyrightconfig.json": '{"extraPaths": [".generated"]}',
        ".generated/made.py": "value = 1\n",
        "a.py": "",
        "b.py": "",
    }
    with start(files) as updating:
        assert ".generated/made.py" in updating.edit({"a.py": "from made import value\n"})
        updating.edit({"b.py": "import made\n"})
        updating.edit({"a.py": "\n"}, cold=True)
        assert b"made/value." in updating.index.read_bytes()
        updating.edit({"b.py": "\n"})
        assert b"made/value." not in updating.index.read_bytes()
        assert_same_as_full(updating)
