"""Trees that serve search demand (Avron et al., SIGMOD 2022).

`preparation` turns a search `log` into `sets` of products, by `matching` where no results were uploaded. `coverage`
scores a tree against sets, and `explain` says why one is uncovered. The default builder is in `search`. The paper's
are in `builders`: CTCR (`ctcr`, with a module for each of its steps), `cct` and the `baselines`.
"""
