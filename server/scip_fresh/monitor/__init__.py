"""Turns file events and rescans into numbered reports.

Start at `monitor.Monitor`, a thread with an inbox of `messages`. Its `tracker` owns the workspace
and the `watches`, and `pacing` decides when to rescan. `automatic` re-indexes unasked.
"""
