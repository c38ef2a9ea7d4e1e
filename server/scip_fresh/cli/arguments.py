"""The command line's grammar."""

import argparse

from scip_fresh import __version__

_EXIT_CODES = (
    "exit codes: 0 fresh, 1 stale, 2 bad usage or configuration, 3 cannot tell or the re-index "
    "failed, 4 a plugin failed to load, 7 no indexer fits"
)


def parse(argv: list[str]) -> argparse.Namespace:
    """Returns the arguments. With no command among them, the command is `check`."""
    parser = build_parser()
    if parser.parse_known_args(argv)[0].command is None:
        argv = ["check", *argv]
    return parser.parse_args(argv)


def build_parser() -> argparse.ArgumentParser:
    """Returns the parser. Each command's name is a module of `cli.commands`."""
    parser = argparse.ArgumentParser(
        prog="scip-fresh",
        description="Says whether a SCIP index is stale and why, and re-indexes in one action.",
        epilog=_EXIT_CODES,
    )
    parser.add_argument("--version", action="version", version=f"scip-fresh {__version__}")
    _add_folder(parser, "before")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        _add_folder(added, "after")
        return added

    def flag(to: argparse._ActionsContainer, name: str, summary: str) -> None:
        to.add_argument(name, action="store_true", help=summary)

    check = command("check", "print the verdicts, why, and the next step (the default)")
    _completes_paths(
        check.add_argument("paths", nargs="*", metavar="PATH", help="exit by these files alone")
    )
    reindex = command("reindex", "re-index what is not fresh, then report")
    _completes_paths(
        reindex.add_argument("names", nargs="*", metavar="NAME", help="an index, or a project")
    )
    flag(reindex, "--force", "run the indexer even if the index is fresh or a kept one would do")
    flag(reindex, "--if-approved", "run only what `trust` has approved, as in a git hook")
    for reporting in (check, reindex):
        formats = reporting.add_mutually_exclusive_group()
        flag(formats, "--json", "print the report as JSON")
        flag(formats, "--markdown", "print the report as Markdown")

    stamp = command("stamp", "record what an existing index was built from")
    stamp.add_argument("name", nargs="?", metavar="NAME", help="the index, if there are several")
    stamp.add_argument("--commit", metavar="REV", help="it was built from REV, not from the disk")
    flag(stamp, "--force", "record it even if the audit disproves it")

    explain = command("explain", "list the references in FILE whose jump would now land wrong")
    _completes_paths(explain.add_argument("file", metavar="FILE"))
    flag(explain, "--json", "print them as JSON")

    watch = command("watch", "print a report at each change")
    flag(watch, "--json", "print each report as one line of JSON")
    watch.add_argument(
        "--reindex",
        nargs="?",
        const="idle",
        choices=("idle", "head", "save"),
        help="re-index after a quiet spell (the default), when HEAD moves, or at each save",
    )
    watch.add_argument(
        "--delay",
        type=_seconds,
        default=3.0,
        metavar="SECONDS",
        help="the quiet spell (default: 3)",
    )

    trust = command(
        "trust", "show this workspace's commands and approve them for editors and hooks"
    )
    flag(trust, "--revoke", "withdraw the approval")
    forget = command("forget", "drop an index's stamp and kept builds")
    forget.add_argument("name", nargs="?", metavar="NAME", help="the index, if there are several")
    clean = command("clean", "list and remove what scip-fresh has stored")
    flag(clean, "--dry-run", "only list it")
    flag(clean, "--replaced", "also remove the files of yours that a re-index replaced and kept")
    flag(command("server", "run the language server"), "--stdio", "use stdio, as it always does")
    completion = command("completion", "print a shell's completion script")
    completion.add_argument("shell", choices=("bash", "zsh", "fish"))
    return parser


def _completes_paths(argument: argparse.Action) -> None:
    paths = {"bash": "_shtab_compgen_files", "zsh": "_files", "fish": "(__fish_complete_path)"}
    vars(argument)["complete"] = paths


def _add_folder(parser: argparse.ArgumentParser, destination: str) -> None:
    _completes_paths(
        parser.add_argument(
            "-C", dest=destination, action="append", default=[], metavar="DIR", help="start in DIR"
        )
    )


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) > 86_400:
        raise argparse.ArgumentTypeError("give a number of seconds from 0 to 86400")
    return float(text)
