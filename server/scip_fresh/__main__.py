"""Lets `python -m scip_fresh` run the command line."""

from scip_fresh.cli.main import main

main()
