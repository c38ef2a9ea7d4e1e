"""The files of a workspace: git's list of them, ignore rules, digests, patterns and paths.

Start at `tree.Tree`, which joins a `listing.Listing`, HEAD and `digests.Digests`. Nothing here
knows of indexes, and nothing writes in the workspace.
"""
