"""Table 1 of Avron et al.: the share of the weight given to the live tree becomes its share of the score."""

import csv
import json
from collections import defaultdict

from tests.benchmarks.harness import Table, at_least

PAPER = {0.1: 0.0686, 0.3: 0.3178, 0.5: 0.5182, 0.7: 0.7045, 0.9: 0.9287}


def run(bench):
    catalog, searches = bench.shop("B") / "catalog.csv", bench.sets("shop-B")
    existing = bench.cache / "existing.json"
    existing.write_text(json.dumps(categories_of(catalog)))
    for algorithm in ("ctcr", "demand"):
        columns = "weight of existing", "searches covered", "existing covered", "score from existing", "paper"
        table, previous = Table(f"Table 1 on shop-B: {algorithm}", *columns), 0.0
        for share, published in PAPER.items():
            built = bench.build(catalog=catalog, sets=searches, algorithm=algorithm, stay_close=share)
            served, kept = (bench.check(built, sets)["score"] for sets in (searches, existing))
            contribution = share * kept / (share * kept + (1 - share) * served)
            table.row(share, served, kept, at_least(contribution, previous), published)
            previous = contribution


def categories_of(catalog):
    """The catalog's categories as sets of one weight, worked out apart from the product."""
    members = defaultdict(list)
    with catalog.open(newline="") as file:
        for row in csv.DictReader(file):
            path = row["category"].split(" > ")
            for level in range(len(path)):
                members[" > ".join(path[: level + 1])].append(row["id"])
    return {path: [products, 1] for path, products in members.items()}
