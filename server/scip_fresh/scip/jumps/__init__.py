"""Finds the references whose jump would land wrong. Start at `references.ReferenceFinder`."""
