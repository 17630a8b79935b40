"""Making a re-run cover one set: the weight that it takes, and the subtree to run."""

from math import ceil

import numpy as np

from algorithms.arrays import flags_of
from algorithms.demand.coverage import overlaps
from algorithms.demand.sets import Sets, Source
from algorithms.demand.similarity import CoverTest
from algorithms.editing.live import Live
from algorithms.tree import ROOT

RAISED_BY = 10  # the least factor


def winning_weight(live: Live, asked: Sets) -> float:
    """More than all the covered searches that share its products. A candidate starts from the heaviest search's."""
    coverage = live.coverage
    sharing = live.problem.sets.products.among(flags_of(asked.products[0], live.tree.product_count)).sizes > 0
    own = asked.weights[0] if asked.sources[0] == Source.SEARCH else coverage.weights.max(initial=1)
    return ceil(max(RAISED_BY * own, own + coverage.earned[sharing].sum(), 1))


def room_for(live: Live, asked: Sets) -> int:
    """The lowest category that has subcategories, and enough of the set's products for one of them to cover it."""
    tree, shared = live.tree, overlaps(live.tree, asked.products)
    held = shared.data.astype(np.int64)
    enough = CoverTest.of(asked, live.yardstick).slack(held, held) >= 0
    roomy = shared.indices[enough & (tree.children.sizes[shared.indices] > 0)]
    return int(roomy[np.argmax(tree.depth[roomy])]) if len(roomy) else ROOT
