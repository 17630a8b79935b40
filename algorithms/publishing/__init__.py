"""What makes a tree fit to publish: shape limits, groups, a home for every product, and names.

`finish` runs the steps: `limits`, `placement`, `naming` (with `search_names`) and `grouping`. Grouping hands each
`crowd` to `splits`, which may ask for `departments` (by `clustering`) and goes by the `subjects` of subcategories.
`carry` places a newer catalog's products by their `neighbours`, then by `holding` covers. `oddities` serves the checks.
All read products through `clues`, which rest on the `words` of titles and the English of `wording`.
"""
