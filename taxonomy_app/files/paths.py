"""Categories by their names from the top down, as files spell them."""

from algorithms.tree import Tree


def category_paths(tree: Tree) -> list[tuple[str, ...]]:
    """Per category, without the root, whose own path is empty."""
    paths: list[tuple[str, ...]] = [()]
    for parent, name in zip(tree.parent[1:].tolist(), tree.labels.names[1:], strict=True):
        paths.append((*paths[parent], name))
    return paths
