"""Hands gitignore-style patterns to an adapter, which tests paths with exclusions.js."""

import re

from scip_fresh.files.patterns import gitignore_spec


def as_expressions(patterns: tuple[str, ...]) -> list[tuple[str, bool]]:
    """Returns each pattern as a JavaScript regular expression, and whether it excludes."""
    return [
        (re.sub(r"\(\?P<\w+>", "(?:", pattern.regex.pattern), pattern.include)
        for pattern in gitignore_spec(patterns).patterns
        if pattern.regex and pattern.include is not None
    ]
