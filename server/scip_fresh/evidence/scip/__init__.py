"""Reads SCIP indexes, and holds their ranges against text that the caller hands in."""
