"""Renaming and deleting a tree."""

from itertools import chain

from algorithms.errors import Refused
from taxonomy_app.actions.locking import locked
from taxonomy_app.actions.names import checked_name
from taxonomy_app.models import Role, Snapshot, Taxonomy


def rename_tree(taxonomy: Taxonomy, name: str) -> None:
    taxonomy.name = checked_name(name)
    taxonomy.save(update_fields=["name"])


def delete_tree(taxonomy: Taxonomy, role: Role) -> None:
    """Delete a tree with its whole history."""
    if taxonomy.live:
        raise Refused("The live tree mirrors your uploads. Remove or replace its file instead.")
    if role < Role.OWNER and taxonomy.revisions.filter(approved_at__isnull=False).exists():
        raise Refused("This tree has an approved version, so only an owner can delete it.")
    with locked(taxonomy.project):
        stored = [*taxonomy.revisions.values_list("snapshot", "turnover__products")]
        taxonomy.delete()
        Snapshot.objects.filter(pk__in=set(chain.from_iterable(stored)) - {None}).delete()
