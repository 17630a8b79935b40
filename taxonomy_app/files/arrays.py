"""The stored form of bulk data: a NumPy archive with a JSON outline, a format version and no pickle."""

import json
from dataclasses import fields
from io import BytesIO
from pkgutil import resolve_name
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import objects
from algorithms.errors import Refused

FORMAT = 1
# The only classes that a file may name. The keys are part of the format.
STORED_CLASSES = {
    "rows": "algorithms.arrays:Rows",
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
    "ledger": "algorithms.demand.preparation:Ledger",
    "product-changes": "algorithms.turnover:ProductChanges",
    "results": "algorithms.demand.log:Results",
}


def write_arrays(value: Any, file: IO[bytes]) -> None:
    """Store one of STORED_CLASSES. Its fields may be arrays, JSON values or more of those classes."""
    keys = {path: key for key, path in STORED_CLASSES.items()}
    arrays: dict[str, Any] = {}

    def outline(part: Any) -> Any:
        if isinstance(part, np.generic):
            return part.item()
        if isinstance(part, np.ndarray) and part.dtype == object:
            return {"$": "objects", "items": part.tolist()}
        if isinstance(part, np.ndarray):
            name = str(len(arrays))
            arrays[name] = part
            return {"$": "array", "name": name}
        key = keys[f"{type(part).__module__}:{type(part).__name__}"]
        return {"$": key} | {field.name: getattr(part, field.name) for field in fields(part)}

    text = json.dumps(value, default=outline, separators=(",", ":"))
    np.savez(file, allow_pickle=False, format=FORMAT, outline=np.frombuffer(text.encode(), np.uint8), **arrays)


def read_arrays(file: IO[bytes]) -> Any:
    def restore(part: dict[str, Any]) -> Any:
        match part.pop("$", None):
            case None:
                return part
            case "objects":
                return objects(part["items"])
            case "array":
                return archive[part["name"]]
            case key:
                values = {name: tuple(value) if isinstance(value, list) else value for name, value in part.items()}
                return resolve_name(STORED_CLASSES[key])(**values)

    with np.load(file, allow_pickle=False) as archive:
        if archive["format"] > FORMAT:
            raise Refused("This data was stored by a newer Taxonomist. Upgrade to open it.")
        outline: NDArray[np.uint8] = archive["outline"]
        return json.loads(outline.tobytes(), object_hook=restore)


def pack(value: Any) -> bytes:
    """`write_arrays`, for a value small enough to keep in a row."""
    file = BytesIO()
    write_arrays(value, file)
    return file.getvalue()


def unpack(data: bytes | memoryview) -> Any:
    return read_arrays(BytesIO(data))
