"""Verdicts, the report, the registry and their wording: pure, with no I/O and no clock."""
