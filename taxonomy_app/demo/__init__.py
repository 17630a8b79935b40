"""A synthetic shop, as the two files that a real one would upload."""

import csv
import io
import tomllib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from django.conf import settings

from taxonomy_app.demo.products import COLUMNS, make_products
from taxonomy_app.demo.searches import make_log

DEMO_NAME = "Demo shop (synthetic)"


class DemoFiles(NamedTuple):
    catalog: bytes
    searches: bytes


def demo_files(seed: int = 0) -> DemoFiles:
    vocabulary = tomllib.loads((settings.ASSETS_DIR / "fixtures" / "demo" / "vocabulary.toml").read_text("utf-8"))
    rng = np.random.default_rng(seed)
    products = make_products(vocabulary, rng)
    return DemoFiles(
        _csv(COLUMNS, ([product[column] for column in COLUMNS] for product in products)),
        _csv(("date", "query", "searches"), make_log(vocabulary, products, rng)),
    )


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue().encode()
