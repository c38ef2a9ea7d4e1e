"""What scip-fresh knows about each indexer.

Each language has a home here: a package whose `RECIPE` the `catalog` finds by itself. A home may
also hold `launch.py`, whose `plan(job, stock)` fits the run to the project at hand, and
`inputs.py`, whose `read_folder(finder, folder)` finds inputs that no pattern matches.
"""
