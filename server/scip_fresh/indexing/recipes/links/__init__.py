"""Reads each language's manifests for what a project uses outside its own folder."""
