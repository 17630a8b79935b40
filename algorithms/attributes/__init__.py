"""Trees split by product attributes (Sung et al., 2002).

A build goes from `builders` through `top` (the fixed top categories), `table` (the products as rows) and `growth`, in
which `search` or `gencat` chooses each attribute and `splits` makes its links, to `categories`. `run` ties those
together. `rebuild` and `preview` swap an attribute in a finished tree, and `cost` measures any tree. `importance`
holds the part-worths, which `conjoint` fits to ratings and `estimate` draws from searches.
"""
