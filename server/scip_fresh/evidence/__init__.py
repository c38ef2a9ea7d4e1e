"""Reads git, files, stamps, slices and indexes. Nothing here writes in the workspace."""
