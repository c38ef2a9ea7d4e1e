"""The one way to find a program, and to start it with its arguments intact.

On Windows, both `shutil.which` and a bare name given to `subprocess` look in the current folder
first, which belongs to the repository. A batch file there is started through `cmd`, which reads
characters such as `&` in the arguments as syntax.
"""

import os
import re
import sys
from collections.abc import Iterable, Sequence

from scip_fresh.host.files import open_regular
from scip_fresh.model.errors import BuildError
from scip_fresh.model.text import sanitise

_WINDOWS = sys.platform == "win32"
_BINARIES = (".com", ".exe")
_BATCH_FILES = (".bat", ".cmd")
_SHIM_BYTES = 16 << 10

_NODE_SHEBANG = r"#!.*\bnode\b"
# npm, pnpm and Yarn end a shim by giving Node a script, whose path starts at the shim's folder.
_SHIM_CALL = (
    r'"(?:%_prog%|%~dp0\\node\.exe|\$basedir/node)" +'
    r'"(?:%dp0%\\|%~dp0\\|\$basedir/)([^"\r\n]+)" +(?:%\*|"\$@")'
)
_SHIM_OF_A_SHIM = r'@"%~dp0\\([^"\r\n]+\.cmd)" +%\*\s*'
# Quotes cannot make these safe, since a batch file may take the quotes off again.
_CMD_SYNTAX = r'[&|<>^%!"\r\n]'
_NEEDS_NO_QUOTES = r"[\w#$*+./:?@\\-]+"


def which(
    name: str, folders: Iterable[str] | None = None, *, batch_files: bool = True
) -> str | None:
    """Returns the absolute path of a program in one of the folders, by default those of PATH.

    A relative folder is passed over, since it would depend on the current one. The name may itself
    be a path. On Windows it needs no suffix.
    """
    names = [name]
    if _WINDOWS:
        suffixes = _BINARIES + _BATCH_FILES if batch_files else _BINARIES
        names = names if name.lower().endswith(suffixes) else [name + end for end in suffixes]
    if folders is None:
        folders = (entry.strip('"') if _WINDOWS else entry for entry in os.get_exec_path())
    for folder in filter(os.path.isabs, folders):
        for path in (os.path.join(folder, each) for each in names):
            if os.access(path, os.X_OK) and os.path.isfile(path):
                return os.path.abspath(path)
    return None


def node_script(program: str) -> str | None:
    """Returns the real path of the script that Node runs for a program, if it is a Node tool.

    The program may be the script, a link to it, or a package manager's shim.
    """
    real = os.path.realpath(program)
    text = _start_of(real)
    if re.match(_NODE_SHEBANG, text):
        return real
    folder, name = os.path.split(real)
    if forwarded := re.fullmatch(_SHIM_OF_A_SHIM, text):
        folder, name = os.path.split(os.path.join(folder, forwarded[1]))
        text = _start_of(os.path.join(folder, name))
    if call := re.search(_SHIM_CALL, text):
        script = call[1].replace("\\", "/")
    elif name.lower() in ("npm.cmd", "npx.cmd"):
        script = f"node_modules/npm/bin/{name[:3].lower()}-cli.js"  # These two come with Node.
    else:
        return None
    script = os.path.join(folder, script)
    # Anywhere else it is someone's own script, which may do more than start Node.
    is_installed = "node_modules" in re.split(r"[\\/]", script)
    return os.path.realpath(script) if is_installed and os.path.isfile(script) else None


def runnable(argv: Sequence[str]) -> list[str] | str:
    """Returns what to give `subprocess`, for a command that starts with a path from `which`.

    Raises BuildError if a batch file could misread it.
    """
    program, *arguments = argv
    if not (_WINDOWS and program.lower().endswith(_BATCH_FILES)):
        return list(argv)
    if (script := node_script(program)) and (node := which("node", batch_files=False)):
        return [node, script, *arguments]
    for part in argv:
        if found := re.search(_CMD_SYNTAX, part):
            raise BuildError(
                f"{sanitise(os.path.basename(program))} was not started. It is a batch file, and "
                f"Windows would misread the {found[0]!r} in {sanitise(part)}. Take that character "
                "out of the folder's name or the command, or name an .exe as the command."
            )
    return " ".join(map(_quoted_for_cmd, argv))


def _start_of(path: str) -> str:
    try:
        with open_regular(path)[0] as file:
            return file.read(_SHIM_BYTES).decode(errors="replace")
    except OSError:
        return ""


def _quoted_for_cmd(argument: str) -> str:
    """A batch file splits its arguments at `,`, `;` and `=` too, which `subprocess` leaves bare."""
    if re.fullmatch(_NEEDS_NO_QUOTES, argument):
        return argument
    final_backslashes = argument[len(argument.rstrip("\\")) :]
    return f'"{argument}{final_backslashes}"'
