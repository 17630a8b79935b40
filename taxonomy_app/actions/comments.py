"""Remarks on a category."""

from django.contrib.auth.models import User

from algorithms.errors import Refused
from taxonomy_app.actions.locking import locked_tree
from taxonomy_app.errors import Forbidden
from taxonomy_app.models import Comment, Revision
from taxonomy_app.reports.trees import tree_of

LONGEST_COMMENT = 5000


def add_comment(revision: Revision, author: User, category: int, text: str) -> Comment:
    tree_of(revision).position(category)
    if not 0 < len(text.strip()) <= LONGEST_COMMENT or "\0" in text:
        raise Refused(f"A comment needs plain text, of at most {LONGEST_COMMENT:,} characters.")
    with locked_tree(revision.taxonomy):
        return revision.taxonomy.comments.create(category=category, author=author, text=text.strip())


def delete_comment(comment: Comment, user: User) -> None:
    if comment.author != user:
        raise Forbidden("Only its author can delete a comment.")
    comment.delete()
