"""What it takes to get from the live tree to a version, on any platform, and the report for whoever signs it off."""

import heapq
from collections import Counter
from collections.abc import Iterator
from typing import IO

from algorithms.errors import Refused
from algorithms.tree import ROOT
from taxonomy_app.files.writing import listings
from taxonomy_app.files.writing.addresses import redirects
from taxonomy_app.files.writing.export import Baseline, Export
from taxonomy_app.files.writing.shops import Parts, redirects_part
from taxonomy_app.files.writing.tables import exact_csv

NO_LIVE_TREE = "There is no live tree to compare with. Upload a catalog with categories, or a tree file."
SHOWN_CHANGES, SHOWN_SEARCHES = 10, 6  # what fits on one page


def _baseline(export: Export) -> Baseline:
    if not export.baseline:
        raise Refused(NO_LIVE_TREE)
    return export.baseline


def migration_parts(export: Export) -> Parts:
    diff = _baseline(export).diff
    return {
        "categories.csv": exact_csv(*listings.categories(export)),
        "old-to-new.csv": exact_csv(*listings.old_to_new(export, diff)),
        "additions.csv": exact_csv(*listings.additions(export, diff)),
        "removals.csv": exact_csv(*listings.removals(export, diff)),
        "change-report.html": _report(export),
    } | redirects_part(export, export.platform)


def write_report(file: IO[bytes], export: Export) -> None:
    file.writelines(_report(export))


def _report(export: Export) -> Iterator[bytes]:
    baseline = _baseline(export)
    diff = baseline.diff
    changes = list(listings.changes(diff).rows)
    kinds = Counter(kind for kind, *_ in changes)
    context = {
        "before": baseline.metrics,
        "after": export.metrics,
        "shapes": [
            (label, measure(diff.old), measure(diff.new))
            for label, measure in (
                ("Categories", lambda tree: len(tree) - 1),
                ("Top categories", lambda tree: len(tree.children[ROOT])),
                ("Levels", lambda tree: int(tree.depth.max())),
            )
        ],
        "counts": {f"Categories {kind}": count for kind, count in kinds.items()}
        | {
            "Products moved": len(diff.moved_products),
            "Products sorted into subcategories": len(diff.sorted_products),
            "Redirects": sum(1 for _ in redirects(export, export.platform)),
        },
        "changes": heapq.nlargest(SHOWN_CHANGES, changes, key=lambda change: change[-1]),
        "change_count": len(changes),
        "searches": [
            (label, len(texts), texts[:SHOWN_SEARCHES])
            for label, texts in (("Searches gained", baseline.gained), ("Searches lost", baseline.lost))
        ],
    }
    yield export.render_report(context).encode()
