"""The JSON documents: a tree with its products, and sets in the form that the CTCR authors' code reads."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import IO, Any

from algorithms.arrays import Rows
from algorithms.demand.sets import Sets
from algorithms.texts import Texts
from algorithms.tree import Lock, Tree

FORMAT = 1
_encode = json.JSONEncoder(ensure_ascii=False).encode


def write_tree(file: IO[bytes], tree: Tree, ids: Sequence[str], **extra: Any) -> None:
    """A line per category, in preorder. `items` are the products whose most specific category it is."""
    labels, items = tree.labels, _listed(tree.own, ids)
    category_ids = labels.ids.tolist()
    file.write(f'{_encode({"format": FORMAT, **extra})[:-1]}, "categories": ['.encode())
    for category, parent in enumerate(tree.parent.tolist()):
        entry = {
            "id": category_ids[category],
            "parent": category_ids[parent] if parent >= 0 else None,
            "name": labels.names[category],
        }
        if labels.codes[category]:
            entry["code"] = labels.codes[category]
        if labels.rules[category]:
            entry["rule"] = labels.rules[category].as_json()
        if labels.locks[category]:
            entry["lock"] = Lock(labels.locks[category]).name.lower()
        entry["items"] = next(items)
        file.write(f"{',' if category else ''}\n{_encode(entry)}".encode())
    file.write(b"\n]}\n")


def write_sets(file: IO[bytes], sets: Sets, ids: Sequence[str]) -> None:
    items = _listed(sets.products, ids)
    file.write(b"{")
    for row, (text, weight) in enumerate(zip(sets.texts, sets.weights.tolist(), strict=True)):
        entry = [next(items), int(weight) if weight.is_integer() else weight]
        file.write(f"{',' if row else ''}\n{_encode(text)}: {_encode(entry)}".encode())
    file.write(b"\n}\n")


def _listed(products: Rows, ids: Sequence[str]) -> Iterator[list[str]]:
    in_order = iter(Texts.of(ids).take(products.values))
    return (list(islice(in_order, size)) for size in products.sizes.tolist())
