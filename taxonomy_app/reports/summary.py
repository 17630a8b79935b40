"""What a whole tree does for shoppers, at a glance."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from taxonomy_app.models import Revision
from taxonomy_app.reports.category import Match, describe_searches
from taxonomy_app.reports.prices import price_against_live
from taxonomy_app.reports.sets import row_of
from taxonomy_app.reports.trees import state_of

MOST_WINS = 6


class Standing(NamedTuple):
    share: float  # of demand
    covered: int  # searches
    categories: int


@dataclass(frozen=True)
class Summary:
    searches: int  # with results
    standing: Standing
    live: Standing | None
    wins: list[tuple[Match, float]]  # with their share of demand: the heaviest gained on the live tree, or covered
    gained: int
    lost: list[str]


def summary_of(revision: Revision) -> Summary:
    state, price = state_of(revision), price_against_live(revision)
    coverage, live = state.coverage, None
    standing = Standing(coverage.score, int(coverage.covered.sum()), len(state.tree) - 1)
    gained, lost = (price.gained, price.lost) if price else ([], [])
    if price:
        share, covered = standing.share - (price.change.coverage or 0), standing.covered - len(gained) + len(lost)
        live = Standing(share, covered, revision.dataset.facts["categories"])
    heaviest = np.argsort(-coverage.earned, kind="stable")[: min(MOST_WINS, standing.covered)].tolist()
    rows = [row_of(state.problem.sets, text) for text in gained[:MOST_WINS]] or heaviest
    total = coverage.weights.sum() or 1
    wins = [(match, float(match.weight / total)) for match in describe_searches(state, rows)]
    return Summary(int(np.count_nonzero(coverage.set_sizes)), standing, live, wins, len(gained), lost)
