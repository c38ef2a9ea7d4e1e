"""What scip-fresh knows about each indexer.

Each language has a home here: a package whose `RECIPE` the `catalog` finds by itself. A home may
also hold:

- `launch.py`, whose `plan(job, stock)` fits the run to the project at hand. It can hand the run to
  an adapter (see `node/`), or have the build tool make a `build_report`;
- `inputs.py`, whose `read_folder(finder, folder)` finds inputs that nothing else reveals;
- `update.py`, for an indexer that can be pointed at some packages alone.
"""
