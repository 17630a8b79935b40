"""The CTCR authors' JSON exactly as given, with nothing folded or cleaned, so that scores compare with theirs."""

import math
from collections import defaultdict
from itertools import count

import numpy as np

from algorithms.arrays import Rows
from algorithms.demand.sets import Sets
from algorithms.errors import Refused
from taxonomy_app.files.reading.documents import given_sets, parse_json
from taxonomy_app.files.reading.sources import File, open_text, unpacked


def read_sets(file: File) -> tuple[Sets, list[str]]:
    """The sets, and the product ids that they number, in order of appearance."""
    try:
        given = given_sets(parse_json(open_text(unpacked(file).data)[0].read()))
        if given is None:
            raise Refused('Sets must be JSON of the form {"query": [["item", ...], weight], ...}.')
        weights = [_weight(text, weight) for text, (_, weight) in given.items()]
    except (Refused, UnicodeError) as error:
        raise Refused(f"{file.name}: {error}") from error
    numbers: dict[str, int] = defaultdict(count().__next__)
    products = [np.fromiter(map(numbers.__getitem__, ids), np.int32) for ids, _ in given.values()]
    return Sets.of(list(given), Rows.from_lists(products), weights), list(numbers)


def _weight(text: str, given: str) -> float:
    try:
        weight = float(given)
    except ValueError:
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise Refused(f"The weight of “{text}” must be a number, 0 or more, not “{given}”.")
    return weight
