"""A small synthetic shop, loaded through the real actions.

Product `S01` to `S60` is “<brand> <colour> <kind> <number>”. The live tree is by department and kind, so it covers the
searches for kinds, and none of those for brands or colours. “trampoline” matches nothing.
"""

from itertools import product

from django.core.files.base import ContentFile

from algorithms.settings import BuildSettings
from taxonomy_app.actions.builds import start_build
from taxonomy_app.actions.uploads import start_import, store_upload
from tests.jobs import run_queued

KINDS = {"Shirt": "Clothing", "Jacket": "Clothing", "Boot": "Footwear", "Sandal": "Footwear", "Tent": "Camping"}
BRANDS = ["Alder", "Birch", "Cedar"]
COLOURS = ["Red", "Blue"]
SEARCHES = {
    "shirts": 120, "boots": 100, "alder shirts": 80, "jackets": 60, "red jackets": 50, "tents": 40, "birch boots": 30,
    "footwear": 25, "red shirts": 20, "cedar": 15, "sandals": 12, "trampoline": 10, "blue tents": 8, "red": 5,
}  # fmt: skip


def catalog_rows():
    """(id, title, category, sales, price, brand, colour) for each product."""
    return [
        (
            f"S{n:02}",
            f"{brand} {colour} {kind} {n}",
            f"{KINDS[kind]} > {kind}s",
            100 - n,
            10 + 7 * n % 90,
            brand,
            colour,
        )
        for n, (kind, brand, colour, _) in enumerate(product(KINDS, BRANDS, COLOURS, range(2)), 1)
    ]


def csv_of(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def catalog_csv(rows=None):
    return csv_of("id,title,category,sales,price,brand,colour", rows or catalog_rows())


def searches_csv(searches=None):
    return csv_of("query,searches", (searches or SEARCHES).items())


def stored(project, kind, text, name=None, author=None):
    return store_upload(project, author, kind, ContentFile(text.encode(), name or f"{kind}.csv"))


def finished(job):
    """The job after every queued one has run. Its project is fresh too."""
    project = job.project
    run_queued()
    job.refresh_from_db()
    project.refresh_from_db()
    return job


def imported(project, kind, text, name=None, author=None, **choices):
    """Upload a file and import it. Returns the finished job."""
    return finished(start_import(stored(project, kind, text, name, author), author, **choices))


def stock(project, author=None):
    """Give a project the shop's catalog, live tree and searches."""
    for kind, text in ("catalog", catalog_csv()), ("queries", searches_csv()):
        job = imported(project, kind, text, author=author)
        assert job.status == "done", job.error
    return project


def built(project, author=None, name="", start=None, **settings):
    """Build a tree, and return its Taxonomy."""
    settings = BuildSettings.pick(project.yardstick | {"effort": "quick", "cores": 1} | settings)
    job = finished(start_build(project, author, settings, name, start))
    assert job.status == "done", job.error
    return project.trees.get(pk=job.result["tree"])
