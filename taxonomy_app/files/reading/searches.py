"""Search logs: GA4, Search Console, Matomo, Algolia, plain lists, and raw logs with a row per search."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints, Objects, objects
from algorithms.demand.log import DailyCounts, SearchLog, folded
from taxonomy_app.files.reading import vocabulary as names
from taxonomy_app.files.reading.dates import days_in, is_dated
from taxonomy_app.files.reading.numbers import is_numeric, needed_numbers, numbers_in
from taxonomy_app.files.reading.options import NO_HEADER
from taxonomy_app.files.reading.table import Column, Table, sums_by

_PLACEHOLDERS = {
    "(not set)",
    "(other)",
    "(not provided)",
    "<empty search>",
    "keyword not defined",
    "(nicht festgelegt)",
}
_MATOMO_REST = {"others", "andere", "autres", "otros", "altri"}
_NO_WEIGHT = f"""{names.ANY_ID} {names.RATING} {names.RANK} {names.SCORE} .*id .*(ctr|rate|results|position|rank(ing)?)
    index year month week hour nbhits user price unnamed.*"""
_LINK = re.compile(r"https?://")


def assign_query(table: Table, *, taken: str = "") -> None:
    """By its name, or else the first column of words. Names that mean something else here are `taken`."""
    named = table.named(names.QUERY) + [c for c in table.undecided() if names.matches(names.QUERY_BY_NAME, c.key)]
    if len(table.columns) == 1:
        named += table.undecided()
    elif len(table.columns) == 2 or not table.named(names.TITLE_BY_NAME):
        named += filter(_holds_words, table.undecided())
    table.assign("query", (column for column in named if not names.matches(taken, column.key)))


def _holds_words(column: Column) -> bool:
    links = all(map(_LINK.match, column.sample(20)))
    return not (links or is_numeric(column) or is_dated(column) or names.matches(".*id", column.key))


def guess_search_roles(table: Table) -> None:
    table.assign("date", table.named(names.DATE))
    assign_query(table)
    if table.options.header_row == NO_HEADER:
        table.assign("date", filter(is_dated, table.undecided()))
    if table.having("count"):
        return
    named = table.named(names.COUNT)[:1] + table.named(names.IMPRESSIONS)[:1]
    # Clicks are often mostly 0, and Search Console then has the impressions next to them.
    candidates = named or _unnamed_weights(table)[:2]
    if len(candidates) > 1 and np.mean(numbers_in(candidates[0], table, whole=True).per_row == 0) > 0.5:
        rare = candidates.pop(0)
        candidates[0].remark = f"“{rare.name}” is mostly 0"
    table.assign("count", (_widest_namesake(table, column) for column in candidates))
    if candidates and not named and len(table.columns) > 2:
        table.account.note(f"No column is named like a weight. “{candidates[0].name}” holds counts, and was used.")


def _unnamed_weights(table: Table) -> list[Column]:
    """In a raw log, which repeats its searches, a number without a known name is more likely a user or a duration."""
    numbers = [c for c in table.undecided() if is_numeric(c) and not names.matches(_NO_WEIGHT, c.key)]
    if len(table.columns) == 2 or not (query := table.one("query")):
        return numbers
    report = query.distinct >= 0.9 * query.filled.sum()
    if table.options.header_row != NO_HEADER and (table.having("date") or not (report or len(table.columns) == 3)):
        return []
    return [column for column in table.columns[table.columns.index(query) :] if column in numbers]


def _widest_namesake(table: Table, column: Column) -> Column:
    """A pivot table repeats the metric for each device or country, and for their total."""
    namesakes = [other for other in table.undecided() if re.fullmatch(rf"{column.key}\d*", other.key)]
    if len(namesakes) > 1:
        column = max(namesakes, key=lambda other: np.nansum(numbers_in(other, table, whole=True).per_row))
        table.account.note(f"Several columns have this name. The largest, “{column.name}”, is the weight.")
    return column


def read_searches(table: Table) -> SearchLog:
    query = table.needed("query")
    if len(table.columns) > 2 and table.options.header_row != NO_HEADER and not names.matches(names.QUERY, query.key):
        table.account.note(f"The searches were taken from “{query.name}”. Check that this is the report of searches.")
    skip_non_searches(table, query)
    matomo = query.key in ("label", "keyword") or table.options.encoding == "utf_16"
    if matomo and len(table.columns) > 1 and query.values[query.codes[-1]].casefold() in _MATOMO_REST:
        table.skip(table.rows == table.rows[-1], "It is Matomo’s sum of the remaining searches.")
    if date := table.one("date"):
        table.skip(np.isnat(days_in(date, table)), f"Its “{date.name}” is not a date.")
    count = table.one("count")
    counts = needed_numbers(table, count, whole=True) if count else np.ones(len(table))
    texts, searches = fold_spellings(query, counts)
    table.fold(searches, "The same search, apart from case and spacing, is in an earlier row.")
    if not count and _lists_results(table):
        table.account.note("The rows are rated or ranked results, so each search counts once.")
        return SearchLog(texts, np.ones(len(texts)))
    if not count and any(map(is_numeric, table.having("ignore"))):
        table.account.note("No column is the weight, so each row counts once.")
    daily = _daily(searches, days_in(date, table), counts) if date else None
    return SearchLog(texts, sums_by(searches, counts), daily)


def skip_non_searches(table: Table, query: Column) -> None:
    table.skip(~query.filled, f"Its “{query.name}” is empty.")
    table.skip(query.where(lambda text: text.casefold() in _PLACEHOLDERS), "It is a placeholder, such as “(not set)”.")


def _lists_results(table: Table) -> bool:
    keys = [column.key for column in table.having("ignore")]
    rated = any(names.matches(f"{names.RATING} {names.SCORE} rank", key) for key in keys)
    return rated and any(names.matches(names.ANY_ID, key) for key in keys)


def fold_spellings(query: Column, counts: Floats) -> tuple[Objects, Ints]:
    """The distinct searches, each in its most used spelling, and the search of each row."""
    search_of = Column.of("", map(folded, query.values)).codes[1:] - 1
    uses = sums_by(query.codes, counts, len(query.values))[1:]
    by_use = np.argsort(-uses, kind="stable")
    spellings = by_use[np.unique(search_of[by_use], return_index=True)[1]] + 1
    return objects(" ".join(query.values[code].split()) for code in spellings.tolist()), search_of[query.codes - 1]


def _daily(searches: Ints, days: NDArray[np.datetime64], counts: Floats) -> DailyCounts:
    calendar, day_of = np.unique(days, return_inverse=True)
    keys, entry_of = np.unique(searches.astype(np.int64) * len(calendar) + day_of, return_inverse=True)
    search, day = np.divmod(keys, len(calendar))
    return DailyCounts(search.astype(np.int32), calendar[day], sums_by(entry_of, counts))


def combine_logs(logs: Sequence[SearchLog]) -> SearchLog:
    """Add the logs up. Days are kept for those that have them."""
    if len(logs) == 1:
        return logs[0]
    counts = np.concatenate([log.counts for log in logs])
    texts, searches = fold_spellings(Column.of("", (text for log in logs for text in log.texts)), counts)
    starts = np.cumsum([0, *(len(log.texts) for log in logs)])
    dated = [
        (searches[start + log.daily.search], log.daily.day, log.daily.count)
        for start, log in zip(starts, logs, strict=False)
        if log.daily
    ]
    daily = _daily(*map(np.concatenate, zip(*dated, strict=True))) if dated else None
    return SearchLog(texts, sums_by(searches, counts), daily)
