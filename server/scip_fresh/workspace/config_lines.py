"""Finds the line of `scip-fresh.toml` that an error is about. The TOML parser keeps no places."""

import re

from scip_fresh.model.text import split_lines

_INDEX_HEADER = re.compile(r"""\s*\[\[\s*["']?index["']?\s*\]\]""")


def line_of_key(text: str, key: str | None, index_number: int | None) -> int:
    """Returns the line, from 0, of a key at the top or in the numbered `[[index]]`.

    Where the key is not spelled out, that is the line on which its table starts.
    """
    lines = split_lines(text)
    headers = [number for number, line in enumerate(lines) if _INDEX_HEADER.match(line)]
    start, end = 0, len(lines)
    if index_number and index_number <= len(headers):
        start, end = [*headers, end][index_number - 1 : index_number + 1]
    if key is None:
        return start
    spelled = re.compile(rf"""(?:^|[\[{{,.])\s*+["']?{re.escape(key)}["']?\s*[=.\]]""")
    found = (n for n in range(start, end) if spelled.search(lines[n].partition("#")[0]))
    return next(found, start)


def line_of_syntax_error(text: str, message: str) -> int:
    """Returns the line, from 0, that the parser's message names. It may name the file's end."""
    if found := re.search(r"\(at line (\d+), column \d+\)$", message):
        return int(found[1]) - 1
    return text.rstrip().count("\n")
