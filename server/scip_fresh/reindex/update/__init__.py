"""Updates an index by making again only the documents that an edit can have changed.

Start at `engine.update`. It asks a `client.Client`, which is a running adapter, for documents. Each
document carries its `facts`, from which `effects` decides which other documents are due.
"""
