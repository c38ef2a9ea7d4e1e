"""Verdicts, the report, the registry and their wording: pure, with no I/O and no clock."""

is_seen_by_other_code = True
"""The command line clears this before any model loads, if it can. `frozen` says what follows."""
