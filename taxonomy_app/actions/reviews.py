"""Settling where a new product belongs."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction

from algorithms.errors import Refused
from taxonomy_app.actions.edits import edit
from taxonomy_app.models import Taxonomy, Turnover
from taxonomy_app.reports.updates import arrivals


def review(taxonomy: Taxonomy, author: User | None, ids: Sequence[str] | None, category: int | None = None) -> int:
    """Take products off the review queue, by default all. They stay, or move to `category` in one undoable edit."""
    waiting = arrivals(taxonomy).items
    chosen = set(waiting if ids is None else ids)
    if not chosen:
        raise Refused("Choose at least one product.")
    if strangers := chosen.difference(waiting):
        raise Refused(f"The product “{min(strangers)}” is not waiting for review.")
    if category is None:
        _accept(taxonomy, chosen)
    else:  # the move takes them off the queue, and undoing it puts them back
        edit(
            taxonomy, taxonomy.latest.number, author, "move_products", {"products": sorted(chosen), "target": category}
        )
    return len(chosen)


@transaction.atomic
def _accept(taxonomy: Taxonomy, ids: set[str]) -> None:
    for turnover in Turnover.objects.filter(revision__taxonomy=taxonomy).select_for_update(of=["self"]):
        turnover.reviewed = sorted(ids.intersection(turnover.products.load().ids).union(turnover.reviewed))
        turnover.save(update_fields=["reviewed"])
