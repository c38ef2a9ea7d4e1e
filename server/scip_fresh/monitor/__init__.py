"""Turns file events and rescans into numbered reports."""
