"""Small trees written out by hand."""

import numpy as np

from algorithms.arrays import Rows
from algorithms.tree import Labels, Tree


def tree_of(outline):
    """From {"path/of/names": own products}, parents first. The root is "", and ids count from 1 in that order."""
    paths = list(outline)
    parent = [paths.index(path.rpartition("/")[0]) if path else -1 for path in paths]
    labels = Labels.named([path.rpartition("/")[2] or "All" for path in paths])
    own = Rows.from_lists(list(outline.values()))
    return Tree.assemble(parent, own, int(own.values.max()) + 1, labels)


def outline_of(tree):
    """The reverse of `tree_of`, as a list, so that order counts."""
    paths = ["/".join(tree.labels.names[tree.path(node)[1:]]) for node in range(len(tree))]
    return [(path, own.tolist()) for path, own in zip(paths, tree.own, strict=True)]


def id_of(tree, name):
    return int(tree.labels.ids[tree.labels.names.tolist().index(name)])


def assert_same(tree, other):
    assert tree.parent.tolist() == other.parent.tolist()
    assert [own.tolist() for own in tree.own] == [own.tolist() for own in other.own]
    for name, column in tree.labels.columns().items():
        assert column.dtype == getattr(other.labels, name).dtype
        assert np.array_equal(column, getattr(other.labels, name))
