"""The files that users bring. `readers.read` takes each of them through the same three steps:

    bytes -> Table      sources, then delimited or workbooks (by grid), or documents, feeds or skos (by records)
    a role per column   catalog_roles, tree_roles or the reader's own guess, from the names in vocabulary and platforms
    Table -> value      catalog, searches, results, outline, popularity or preferences

Each step records what it skips or assumes in the table's `Account`.
"""

from taxonomy_app.files.reading.limits import MAX_BYTES
from taxonomy_app.files.reading.live import Live, live_tree
from taxonomy_app.files.reading.options import CHOICES, LABELS, Options
from taxonomy_app.files.reading.outline import Outline
from taxonomy_app.files.reading.popularity import Popularity, with_popularity
from taxonomy_app.files.reading.preferences import Ratings, aligned_part_worths
from taxonomy_app.files.reading.readers import Preview, Reading, preview, read
from taxonomy_app.files.reading.searches import combine_logs
from taxonomy_app.files.reading.sets import read_sets
from taxonomy_app.files.reading.sources import File
from taxonomy_app.files.reading.vocabulary import KINDS, ROLES

__all__ = [
    "CHOICES",
    "KINDS",
    "LABELS",
    "MAX_BYTES",
    "ROLES",
    "File",
    "Live",
    "Options",
    "Outline",
    "Popularity",
    "Preview",
    "Ratings",
    "Reading",
    "aligned_part_worths",
    "combine_logs",
    "live_tree",
    "preview",
    "read",
    "read_sets",
    "with_popularity",
]
