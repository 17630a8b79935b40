"""What a change does to the metrics, and which searches it gains and loses."""

from dataclasses import dataclass

from algorithms.editing.live import Delta, Live, change_between
from algorithms.metrics import Metrics
from algorithms.tree import Tree
from taxonomy_app.models import Revision
from taxonomy_app.reports.trees import live_revision, state_of


@dataclass(frozen=True)
class Price:
    metrics: Metrics  # afterwards
    change: Metrics
    gained: list[str]  # heaviest first
    lost: list[str]

    @classmethod
    def of(cls, before: Live, tree: Tree) -> "Price":
        """Of going over to another tree on the same catalog."""
        return cls.between(before, before.step(tree))

    @classmethod
    def between(cls, before: Live, after: Live) -> "Price":
        delta, texts = Delta.between(before, after), after.problem.sets.texts
        change = change_between(before.metrics, after.metrics)
        return cls(after.metrics, change, texts[delta.gained].tolist(), texts[delta.lost].tolist())


def price_of_last_edit(revision: Revision) -> Price | None:
    earlier = revision.taxonomy.revisions.select_related("dataset").defer("patch").filter(number=revision.number - 1)
    return _price_from(earlier.first(), revision)


def price_against_live(revision: Revision) -> Price | None:
    return None if revision.taxonomy.live else _price_from(live_revision(revision.taxonomy.project), revision)


def _price_from(other: Revision | None, revision: Revision) -> Price | None:
    """None across datasets, where a difference would say more about the data than about the trees."""
    if other is None or other.dataset_id != revision.dataset_id:
        return None
    return Price.between(state_of(other), state_of(revision))
