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


def winning_weight(live: Live, asked: Sets, weighted: Sets | None = None) -> float:
    """More than all the covered sets that share its products. A candidate starts from the heaviest search's.

    `weighted` has the searches as a re-run would weigh them, followed by any candidates, which count as covered.
    """
    searches = live.problem.sets
    rivals = searches if weighted is None else weighted
    covered = np.pad(live.coverage.covered, (0, len(rivals) - len(searches)), constant_values=True)
    sharing = rivals.products.among(flags_of(asked.products[0], live.tree.product_count)).sizes > 0
    own = asked.weights[0] if asked.sources[0] == Source.SEARCH else live.coverage.weights.max(initial=1)
    return ceil(max(RAISED_BY * own, own + rivals.weights[covered & sharing].sum(), 1))


def room_for(live: Live, asked: Sets) -> int:
    """The lowest category that has subcategories, and enough of the set's products for one of them to cover it."""
    tree, shared = live.tree, overlaps(live.tree, asked.products)
    held = shared.data.astype(np.int64)
    enough = CoverTest.of(asked, live.yardstick).slack(held, held) >= 0
    roomy = shared.indices[enough & (tree.children.sizes[shared.indices] > 0)]
    return int(roomy[np.argmax(tree.depth[roomy])]) if len(roomy) else ROOT
