"""The language server. It translates between an editor and the monitors, and judges nothing.

Start at `server.py`, which hands each message to the `Editor`. That holds the `Folders` (one
`OpenWorkspace` and monitor for each workspace), the open `Documents`, and the `Commands`.
`protocol.py` defines all that we add to LSP; the extension's types are generated from it.
"""
