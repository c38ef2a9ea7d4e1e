"""Joins configuration, evidence and checks into a report, and repairs what is stale."""
