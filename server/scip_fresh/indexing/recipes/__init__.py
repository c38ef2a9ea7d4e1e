"""What scip-fresh knows about each indexer: its projects, its inputs and how to run it."""
