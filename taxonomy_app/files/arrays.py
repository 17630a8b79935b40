"""The stored form of bulk data, which is read without copying and holds no pickle.

A file is a header, a JSON outline of the value, and the bytes of the arrays to which the outline refers.
"""

import json
import mmap
import os
from collections.abc import Sequence
from dataclasses import fields
from io import BytesIO
from math import prod
from pkgutil import resolve_name
from struct import Struct
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import objects
from algorithms.errors import Refused
from algorithms.texts import Texts

FORMAT = 1
MAGIC = b"TAXARRAY"
HEADER = Struct("<8sQQ")  # the magic, the format, and the length of the outline
ALIGNMENT = 16  # of each array, in bytes
# The only classes that a file may name. The keys are part of the format.
STORED_CLASSES = {
    "rows": "algorithms.arrays:Rows",
    "texts": "algorithms.texts:Texts",
    "rule": "algorithms.rules:Rule",
    "attribute": "algorithms.catalog:Attribute",
    "catalog": "algorithms.catalog:Catalog",
    "origin": "algorithms.catalog:Origin",
    "outline": "taxonomy_app.files.reading.outline:Outline",
    "popularity": "taxonomy_app.files.reading.popularity:Popularity",
    "labels": "algorithms.tree:Labels",
    "tree": "algorithms.tree:Tree",
    "patch": "algorithms.editing.patches:Patch",
    "sets": "algorithms.demand.sets:Sets",
    "daily-counts": "algorithms.demand.log:DailyCounts",
    "search-log": "algorithms.demand.log:SearchLog",
    "word-index": "algorithms.demand.matching:WordIndex",
    "estimate": "algorithms.attributes.estimate:Estimate",
    "ledger": "algorithms.demand.preparation:Ledger",
    "product-changes": "algorithms.turnover:ProductChanges",
    "results": "algorithms.demand.log:Results",
}


def write_arrays(value: Any, file: IO[bytes]) -> None:
    """Store one of STORED_CLASSES. Its fields may be arrays, JSON values or more of those classes.

    A field that is declared as `Sequence[str]` comes back as Texts.
    """
    keys = {path: key for key, path in STORED_CLASSES.items()}
    arrays: list[NDArray[Any]] = []

    def outline(part: Any) -> Any:
        if isinstance(part, np.generic):
            return part.item()
        if isinstance(part, np.ndarray) and part.dtype == object:
            return {"$": "objects", "items": part.tolist()}
        if isinstance(part, np.ndarray):
            start = sum(_aligned(array.nbytes) for array in arrays)
            arrays.append(part)
            return {"$": "array", "dtype": part.dtype.str, "shape": part.shape, "start": start}
        return {"$": keys[f"{type(part).__module__}:{type(part).__name__}"]} | _stored_fields(part)

    text = json.dumps(value, default=outline, separators=(",", ":")).encode()
    head = HEADER.pack(MAGIC, FORMAT, len(text)) + text
    for chunk in (memoryview(head), *(array.ravel().view(np.uint8).data for array in arrays)):
        file.write(chunk)
        file.write(bytes(_aligned(len(chunk)) - len(chunk)))


def read_arrays(file: IO[bytes]) -> Any:
    """The file is mapped, so only the parts that are used are read, and processes share them."""
    if os.name != "posix":  # Windows cannot delete a mapped file
        return unpack(file.read())
    # Copy on write, since numba would compile each kernel again for read-only arrays.
    return _restored(memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)))


def pack(value: Any) -> bytes:
    """`write_arrays`, for a value small enough to keep in a row."""
    file = BytesIO()
    write_arrays(value, file)
    return file.getvalue()


def unpack(data: bytes | memoryview) -> Any:
    return _restored(memoryview(bytearray(data)))


def _stored_fields(part: Any) -> dict[str, Any]:
    values = {field.name: getattr(part, field.name) for field in fields(part)}
    texts = [field.name for field in fields(part) if field.type in ("Sequence[str]", Sequence[str])]
    return values | {name: Texts.of(values[name]) for name in texts}


def _restored(stored: memoryview) -> Any:
    magic, version, length = HEADER.unpack_from(stored)
    if magic != MAGIC:
        raise Refused("This project’s stored data is damaged. Restore it from an archive or a backup.")
    if version > FORMAT:
        raise Refused("This data was stored by a newer Taxonomist. Upgrade to open it.")
    arrays = stored[_aligned(HEADER.size + length) :]

    def restore(part: dict[str, Any]) -> Any:
        match part.pop("$", None):
            case None:
                return part
            case "objects":
                return objects(part["items"])
            case "array":
                return np.frombuffer(arrays, part["dtype"], prod(part["shape"]), part["start"]).reshape(part["shape"])
            case key:
                values = {name: tuple(value) if isinstance(value, list) else value for name, value in part.items()}
                return resolve_name(STORED_CLASSES[key])(**values)

    return json.loads(bytes(stored[HEADER.size : HEADER.size + length]), object_hook=restore)


def _aligned(size: int) -> int:
    return size + -size % ALIGNMENT
