"""Reading or previewing a file of any kind: load its table, give the columns their roles, and run the kind's reader."""

import re
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from algorithms.errors import Refused
from algorithms.problem import Progress, silent
from taxonomy_app.files.reading import outline, popularity, preferences, results, samples, searches
from taxonomy_app.files.reading import vocabulary as names
from taxonomy_app.files.reading.account import Account, Outcome
from taxonomy_app.files.reading.catalog import read_catalog
from taxonomy_app.files.reading.catalog_roles import guess_catalog_roles
from taxonomy_app.files.reading.options import Options
from taxonomy_app.files.reading.sources import File, load
from taxonomy_app.files.reading.table import LIST, Table
from taxonomy_app.files.reading.tree_roles import guess_tree_roles

PREVIEW_ROWS = 5_000
GUESS = Options()
_RETYPED = re.compile(r"\d[.,]\d+E\+\d\d|\d+\.0")


class Reader(NamedTuple):
    guess_roles: Callable[[Table], None]
    read: Callable[[Table], Any]
    sample: Callable[[Any], samples.Sample]


READERS = {
    "catalog": Reader(guess_catalog_roles, read_catalog, samples.of_catalog),
    "queries": Reader(searches.guess_search_roles, searches.read_searches, samples.of_log),
    "results": Reader(results.guess_result_roles, results.read_results, samples.of_results),
    "tree": Reader(guess_tree_roles, outline.read_outline, samples.of_outline),
    "popularity": Reader(popularity.guess_popularity_roles, popularity.read_popularity, samples.of_popularity),
    "part-worths": Reader(preferences.guess_part_worth_roles, preferences.read_part_worths, samples.of_part_worths),
    "ratings": Reader(preferences.guess_rating_roles, preferences.read_ratings, samples.of_ratings),
}


@dataclass(frozen=True, eq=False)
class Reading:
    value: Any  # what the kind's reader returns
    records: int
    sample: list[dict[str, str]]
    account: Account
    options: Options  # with the guesses filled in
    also: tuple[str, ...]  # other kinds that the same file can be read as

    def summary(self) -> dict[str, Any]:
        def entries(outcome: Outcome) -> list[dict[str, Any]]:
            return [asdict(entry) for entry in self.account.having(outcome)]

        return {
            "rows": self.account.rows,
            "records": self.records,
            "columns": self.options.columns,
            "skipped": entries("skipped"),
            "folded": entries("folded"),
            "notes": entries("note"),
            "sample": self.sample,
            "options": replace(self.options, columns={}).to_json(),
        }


@dataclass(frozen=True)
class ColumnPreview:
    name: str
    role: str
    examples: list[str]
    remark: str


@dataclass(frozen=True, eq=False)
class Preview:
    options: Options  # with the guesses filled in
    sheets: list[str]
    columns: list[ColumnPreview]
    partial: bool  # the file goes on
    reading: Reading | None
    problem: str  # why there is no reading


def read(kind: str, file: File, options: Options = GUESS, progress: Progress = silent) -> Reading:
    """Raises Refused, naming the file and, where there is one, the row."""
    try:
        table = load(Table(kind, options), file, None, progress)
        _assign_roles(table)
        return _reading(table)
    except Refused as error:
        raise Refused(f"{file.name}: {error}") from error


def preview(kind: str, file: File, options: Options = GUESS) -> Preview:
    """Read the first rows. What would be refused is returned as the `problem`, beside all that was understood."""
    table, columns, reading, problem = Table(kind, options), [], None, ""
    try:
        table = load(table, file, PREVIEW_ROWS)
        _assign_roles(table)
        columns = [
            ColumnPreview(c.name, c.role, [text.replace(LIST, ", ")[:120] for text in c.values[1:4]], c.remark)
            for c in table.columns
        ]
        reading = _reading(table)
    except Refused as error:
        problem = f"{file.name}: {error}"
    return Preview(table.options, table.sheets, columns, table.partial, reading, problem)


def _assign_roles(table: Table) -> None:
    if not any(column.distinct for column in table.columns):
        raise Refused("The file has no rows of data.")
    roles = names.ROLES[table.kind]
    chosen = {names.key_of(name): role for name, role in table.options.columns.items()} | table.options.columns
    for column in table.columns:
        column.role = chosen.get(column.name) or chosen.get(column.key, "")
        if column.role not in ("", *roles):
            raise Refused(f"“{column.name}” cannot be “{column.role}”. The roles are {', '.join(roles)}.")
    READERS[table.kind].guess_roles(table)
    for column in table.undecided():
        column.role = "ignore"
    table.settle(columns={column.name: column.role for column in table.columns})


def _reading(table: Table) -> Reading:
    reader = READERS[table.kind]
    _note_retyped_ids(table)
    value = reader.read(table)
    return Reading(value, *reader.sample(value), table.account, table.options, _other_kinds(table))


def _note_retyped_ids(table: Table) -> None:
    for column in table.having("id"):
        reason = f"A spreadsheet seems to have made numbers of these ids in “{column.name}”. They are read as they are."
        table.record("note", column.where(_RETYPED.fullmatch), reason)


def _other_kinds(table: Table) -> tuple[str, ...]:
    def has(patterns: str) -> bool:
        return any(names.matches(patterns, column.key) for column in table.columns if column.distinct)

    holds = {
        "catalog": table.kind == "results" and has(names.TITLE_BY_NAME),
        "results": table.kind != "results" and has(names.QUERY_BY_NAME) and has(names.PRODUCT_ID),
    }
    return tuple(kind for kind in holds if holds[kind])
