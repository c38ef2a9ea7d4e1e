"""Runs the scip-fresh that is bundled in `lib`, beside this file.

With `--probe` it only says whether this interpreter can: it prints the interpreter's path, or
fails with the reason. Old interpreters must be able to parse this file to give that answer.
"""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES

LIBRARY = os.path.join(os.path.dirname(os.path.abspath(__file__)), "lib")


def probe():
    # pydantic-core is built for each Python version, and msgspec for the same ones.
    binary = os.path.join(LIBRARY, "pydantic_core", "_pydantic_core")
    if not any(os.path.exists(binary + suffix) for suffix in EXTENSION_SUFFIXES):
        version = sys.version.split()[0]
        sys.exit("the bundled server is not built for this Python (" + version + ")")
    sys.stdout.buffer.write(os.fsencode(sys.executable))


def run():
    sys.path.insert(0, LIBRARY)
    from scip_fresh.cli.main import main

    main()


if __name__ == "__main__":
    if sys.argv[1:] == ["--probe"]:
        probe()
    else:
        run()
