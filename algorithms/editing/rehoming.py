"""Moving only as many products as it takes for a tree, already nested like a plan, to cover what the plan covers."""

from typing import NamedTuple

import numpy as np

from algorithms.arrays import Ints, flags_of, positions_in
from algorithms.demand.coverage import Coverage, measure
from algorithms.demand.similarity import CoverTest
from algorithms.editing.fitting import Moves
from algorithms.editing.neighbourhood import Neighbourhood, Part
from algorithms.settings import Yardstick
from algorithms.tree import ROOT, Tree, beneath


def moves_toward(plan: Tree, tree: Tree, source: Ints, around: Neighbourhood, yardstick: Yardstick) -> Moves:
    """The items that must leave their `source`. Those that few covers hold are the first to go."""
    part, today = around.part, around.today
    category_of, planned = tree.positions(plan.labels.ids), measure(plan, part.sets, yardstick)
    is_node = flags_of(category_of, len(tree))
    region = tree.nearest(is_node)
    goal = category_of[plan.homes.values]
    astray = around.pool[(region[source] != goal)[around.pool]]
    astray = astray[np.lexsort((tree.path_sums(is_node)[source[astray]], around.borrowed[astray]))]
    source, goal = source[astray], goal[astray]

    # A set that is new to the tree gets all of its products that no cover has to give up. Where a cover earns its
    # similarity, every move of the plan pays.
    established = flags_of(category_of[planned.category[planned.covered & today.covered]], len(tree))
    free = ((tree.labels.names == "") & ~established)[goal] & beneath(tree, goal, region[source])
    home = np.where((free | yardstick.graded) & ~around.borrowed[astray], goal, source)
    covers = _covers(part, astray, category_of, planned, yardstick)
    while sum(cover.mend(tree, home, goal) for cover in covers):
        pass
    return Moves(*(column[home != source] for column in (part.products[astray], source, home)))


class _Cover(NamedTuple):
    """One of the plan's. It holds once every product is at its goal, so sending them there always mends it."""

    category: int
    wanted: Ints  # positions in `home` and `goal`
    gain: int
    loss: int
    spare: int  # its slack in the plan

    def mend(self, tree: Tree, home: Ints, goal: Ints) -> bool:
        """Change the `home` of as few products as it takes, and say whether it took any."""
        belongs = beneath(tree, goal, self.category)
        misplaced = np.flatnonzero(belongs != beneath(tree, home, self.category))
        worth = np.where(flags_of(self.wanted, len(home))[misplaced], self.gain, -self.loss)
        benefit = np.where(belongs[misplaced], worth, -worth)
        if (deficit := benefit.sum() - self.spare) <= 0:
            return False
        sent = misplaced[benefit > 0][: np.searchsorted(np.cumsum(benefit[benefit > 0]), deficit) + 1]
        rising = ~belongs[sent] & beneath(tree, self.category, goal[sent])  # and so need rise only one level
        home[sent] = np.where(rising, tree.parent[self.category], goal[sent])
        return True


def _covers(part: Part, astray: Ints, category_of: Ints, planned: Coverage, yardstick: Yardstick) -> list[_Cover]:
    """Children before their parents, which what they take in may mend too."""
    test = CoverTest.of(part.sets, yardstick)
    spare, categories = test.slack(planned.shared, planned.category_sizes), category_of[planned.category]
    wanted = part.sets.products.renumbered(positions_in(astray, len(part.products)))
    rows = np.flatnonzero(planned.covered & (planned.category != ROOT)).tolist()
    rows.sort(key=lambda row: -categories[row])
    return [_Cover(categories[row], wanted[row], test.gain[row], test.loss[row], spare[row]) for row in rows]
