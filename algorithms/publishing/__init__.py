"""What makes a tree fit to publish: shape limits, groups, a home for every product, and names.

`finish` runs the steps: `limits`, `placement`, `naming` (with `search_names`) and `grouping`. Grouping hands each
`crowd` to `splits`, and goes by the `subjects` of subcategories. Where kinds of product are many, `shelving` gives them
the departments of the `lexicon`; where that does not know them, `departments` makes some up by `clustering`.
`carry` places a newer catalog's products by their `neighbours`, then by `holding` covers. `oddities` serves the checks.
All read products through `clues`, which rest on the `words` and `heads` of titles and the English of `wording`.
"""
