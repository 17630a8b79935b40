"""How large a file may be. Each limit lies above 5 million products and 500,000 searches."""

from algorithms.errors import Refused

MAX_BYTES = 2 * 1024**3  # as given, and unpacked
MAX_ROWS = 50_000_000
MAX_COLUMNS = 5_000
MAX_CELL = 1_000_000  # characters
MAX_SHEET_CELLS = 100_000_000  # a sheet is held in memory as a full rectangle
MAX_NESTING = 100  # levels in a category path, or in a JSON or XML record
_PACKING_RATIO, _ALWAYS_UNPACKED = 200, 64 * 1024**2


def unpacked_limit(packed_bytes: int) -> int:
    """Exports shrink about tenfold. The ratio stops a small file from filling the memory."""
    return min(MAX_BYTES, max(_ALWAYS_UNPACKED, _PACKING_RATIO * packed_bytes))


def check_nesting(depth: int) -> None:
    check_limit(depth, MAX_NESTING, "levels of nesting")


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise Refused(f"The file is past the limit of {limit:,} {what}.")
