"""The files that users bring. Every format is loaded into one `Table`, which the reader of its kind interprets."""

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
