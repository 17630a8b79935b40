"""Changing a tree: edits, patches, live metrics and re-runs. Each takes a tree and returns another."""
