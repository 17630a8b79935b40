"""Changing a tree. Trees are immutable, so each change takes one and returns another.

The user's verbs are in `edits`, `cover` and `rerun`. They check `locks`, and are made of `reshaping` and `relocking`.
A cover comes from `fitting`, or from `following` a plan for its `neighbourhood` and `rehoming` products to match.
It lasts by `raising` its weight. `mending` wins back the covers that newer data broke.
`live` measures the result, and `patches` stores it as a difference.
"""
