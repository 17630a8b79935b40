"""Changing a tree. Trees are immutable, so each change takes one and returns another.

The user's verbs are in `edits`, `cover` and `rerun`. They check `locks`, and are made of `reshaping`, `fitting` and
`relocking`. `live` measures the result, and `patches` stores it as a difference.
"""
