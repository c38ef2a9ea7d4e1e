"""A stand-in indexer, for faults and for scale: `stand_in.py OUTPUT`.

It indexes every `.py` file below the current folder but `skip_*.py`, with the text embedded. A test
steers it through `before.py` and `after.py` in the folder that STAND_IN names, and counts its runs
in `runs` there.
"""

import os
import sys
from pathlib import Path

from indexes import encode_document, encode_metadata

home = Path(os.environ["STAND_IN"])
output = sys.argv[sys.argv.index("--output") + 1] if "--output" in sys.argv else sys.argv[1]
with open(home / "runs", "a") as runs:
    runs.write(f"{os.getpid()}\n")
run = len((home / "runs").read_text().split())
tool, version = "stand-in", "1.0"


def hook(name):
    if (home / name).exists():
        exec((home / name).read_text(), globals())


hook("before.py")
with open(output, "wb") as index:
    index.write(encode_metadata(tool, version))
    for folder, subfolders, names in os.walk("."):
        subfolders[:] = sorted(s for s in subfolders if s[0] != "." and s != "node_modules")
        for name in sorted(names):
            path = Path(folder, name)
            if name.endswith(".py") and not name.startswith("skip_") and path.is_file():
                text = path.read_bytes().decode(errors="replace")
                index.write(encode_document(path.as_posix(), text=text))
hook("after.py")
