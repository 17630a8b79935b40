"""Renaming and deleting a tree."""

from algorithms.errors import Refused
from taxonomy_app.actions.locking import locked, locked_tree
from taxonomy_app.actions.names import checked_name
from taxonomy_app.actions.snapshots import forget_unused_snapshots
from taxonomy_app.errors import Forbidden
from taxonomy_app.models import Role, Taxonomy


def rename_tree(taxonomy: Taxonomy, name: str) -> None:
    taxonomy.name = checked_name(name)
    with locked_tree(taxonomy):
        taxonomy.save(update_fields=["name"])


def delete_tree(taxonomy: Taxonomy, role: Role) -> None:
    """Delete a tree with its whole history."""
    if taxonomy.live:
        raise Refused("The live tree mirrors your uploads. Remove or replace its file instead.")
    with locked(taxonomy.project), locked_tree(taxonomy):
        if role < Role.OWNER and taxonomy.revisions.filter(approved_at__isnull=False).exists():
            raise Forbidden("This tree has an approved version, so only an owner can delete it.")
        taxonomy.delete()
        forget_unused_snapshots(taxonomy.project)
