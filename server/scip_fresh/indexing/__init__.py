"""Recipes and everything that builds an index. Only this package writes in the workspace."""
