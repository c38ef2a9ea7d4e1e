"""Everything that differs between Linux, macOS and Windows. `docs/platforms.md` lists how.

Every program is found and started through `programs`, and an indexer's full run goes through
`supervisor`. `files`, `spelling`, `locks` and `uris` deal with files and their names.
"""
