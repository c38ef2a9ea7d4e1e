"""Makes an index fresh. Only this package writes in the workspace.

Start at `reindex.reindex`, which takes the cheapest way that is right and swaps the result in.
"""
