"""One module for each command, so that a run imports only what it needs."""
