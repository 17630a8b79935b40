"""The default builder: local search over which sets to cover, under which parents, and with which products.

From the top down:

- builder: the starts, locks and further branches, after `crowds` has thinned the sets
- pools: one search over the products that are to be had, with `translation` and `twins` on the way in and out
- nearby: a short search that stays close to a given tree, for edits
- rounds, regions: the cooling schedule, and its division among threads
- annealing, insertion, repair, pricing, state: the compiled loops, each calling only those after it
"""
