"""The SCIP format. Start at `reader.IndexFile`, which finds documents without decoding them.

`audit/` and `jumps/` hold a document's ranges against a file's text as it is now.
"""
