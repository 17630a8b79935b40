"""A tree to edit in tests, with its categories known by name."""

import numpy as np
from django.urls import reverse

from algorithms.arrays import Rows
from algorithms.tree import Labels, Tree
from taxonomy_app.actions import history
from taxonomy_app.actions.edits import edit
from taxonomy_app.models import Taxonomy
from taxonomy_app.reports import trees


def forget_cached_trees():
    """As after a restart, or in another process."""
    trees.trees.clear()
    trees.states.clear()


def contents(tree):
    """Everything that a tree says, in a form that can be compared."""
    labels = {name: column.tolist() for name, column in tree.labels.columns().items()}
    return tree.parent.tolist(), [own.tolist() for own in tree.own], labels


class Desk:
    """Each property reads the database afresh, as a new request would."""

    def __init__(self, project, author):
        self.project, self.author = project, author
        self.pk = history.copy_tree(trees.live_revision(project), name="Draft", author=author).pk

    @property
    def taxonomy(self):
        return Taxonomy.objects.get(pk=self.pk)

    @property
    def head(self):
        return self.taxonomy.head

    @property
    def tree(self):
        return trees.tree_of(self.head)

    @property
    def state(self):
        return trees.state_of(self.head)

    @property
    def root(self):
        return int(self.tree.labels.ids[0])

    def __getitem__(self, name):
        """The id of the first category with this name."""
        labels = self.tree.labels
        return int(labels.ids[labels.names.tolist().index(name)])

    def children(self, name):
        tree = self.tree
        return tree.labels.names[tree.children[tree.position(self[name])]].tolist()

    def own(self, name):
        tree, ids = self.tree, self.state.problem.catalog.ids
        return [ids[product] for product in tree.own[tree.position(self[name])]]

    def edit(self, verb, **arguments):
        return edit(self.taxonomy, self.head.number, self.author, verb, arguments)[0]

    def widen(self, count):
        """Replace the tree by a root with `count` children, named by their place."""
        own = Rows.from_pairs(np.arange(60) % count + 1, np.arange(60), count + 1)
        labels = Labels.named(["All", *(f"C{n}" for n in range(1, count + 1))], self.head.next_id)
        history.append(self.head, Tree.assemble([-1] + [0] * count, own, 60, labels), author=None, summary="Widened")

    def undo(self):
        return history.undo(self.head, self.author)

    def redo(self):
        return history.redo(self.head, self.author)

    def url(self, name="workbench", *arguments):
        return reverse(name, args=[self.project.pk, self.pk, *arguments])
