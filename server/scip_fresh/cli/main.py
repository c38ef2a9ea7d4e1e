"""Parses the arguments, runs one command, and turns failures into messages and exit codes."""

import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import scip_fresh.model
from scip_fresh.cli.arguments import parse
from scip_fresh.cli.steps import describe_steps
from scip_fresh.host import hooks, memory
from scip_fresh.host.entry_points import may_have_entry_points
from scip_fresh.host.files import OUTPUT_ENCODING
from scip_fresh.model.errors import UserError
from scip_fresh.model.names import PLUGIN_GROUP
from scip_fresh.model.text import sanitise


def main() -> NoReturn:
    """The entry point of `scip-fresh`."""
    memory.start_up()
    hooks.drop_repository_variables()
    sys.setswitchinterval(0.001)  # A thread that waits on git or on the editor gets its turn soon.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()  # If closed.
    streams = [each for each in (sys.stdout, sys.stderr) if isinstance(each, io.TextIOWrapper)]
    for stream in streams:
        stream.reconfigure(encoding=OUTPUT_ENCODING, errors="backslashreplace")
    code = _run(sys.argv[1:])
    for stream in streams:
        with suppress(OSError, ValueError):
            stream.flush()
    # Freeing a large workspace takes time, and a watcher's thread must not meet a dying runtime.
    os._exit(code)


def _run(argv: list[str]) -> int:
    arguments = parse(argv)
    arguments.folder = os.path.join(".", *arguments.before, *arguments.after)
    scip_fresh.model.is_seen_by_other_code = arguments.command == "server" or may_have_entry_points(
        PLUGIN_GROUP
    )
    try:
        code: int = import_module(f"scip_fresh.cli.commands.{arguments.command}").run(arguments)
    except UserError as error:
        print(f"scip-fresh: {error}", *describe_steps(error.steps), file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        print("scip-fresh: interrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        return 141
    except Exception as error:
        # Python's own exit code for this is 1, which a script would read as "stale".
        if os.environ.get("SCIP_FRESH_DEBUG"):
            raise
        cause = sanitise(f"{type(error).__name__}: {error}")
        print(f"scip-fresh: {cause}. Set SCIP_FRESH_DEBUG=1 for a traceback.", file=sys.stderr)
        return 3
    return code
