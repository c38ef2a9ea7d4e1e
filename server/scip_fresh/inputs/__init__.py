"""What an index was built from, and whether that still holds.

A `target.Target` names an index. Its `scope.Scope` says which files are its inputs, a
`stamps.Stamp` records them, and a `comparison.Comparison` holds that record against the disk.
"""
