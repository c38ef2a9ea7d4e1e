"""Joins the configuration, the files and the stamps into verdicts.

Start at `workspace.Workspace`. It has `discovery` find the indexes, gives each one of the
`judges`, and returns their judgements as an immutable `snapshot.Snapshot`.
"""
