"""Search logs: GA4, Search Console, Matomo, Algolia, plain lists, and raw logs with a row per search."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from algorithms.arrays import Floats, Ints, Objects, objects
from algorithms.demand.log import DailyCounts, SearchLog, folded
from taxonomy_app.files.reading import vocabulary as names
from taxonomy_app.files.reading.dates import days_in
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
_NO_WEIGHT = (
    f"{names.ANY_ID} {names.RATING} {names.RANK} {names.SCORE} .*id .*(ctr|rate|results|position) index year nbhits"
)


def assign_query(table: Table) -> None:
    """By its name, or else the first column of words."""
    table.assign("query", table.named(names.QUERY))
    words = [column for column in table.undecided() if column.distinct and not is_numeric(column)]
    if not any(names.matches(names.TITLE, column.key) for column in words) or len(table.columns) <= 2:
        table.assign("query", table.undecided() if len(table.columns) == 1 else words)


def guess_search_roles(table: Table) -> None:
    assign_query(table)
    table.assign("date", table.named(names.DATE))
    counts = table.named(names.COUNT)
    impressions = table.named(names.IMPRESSIONS)
    if counts and impressions and np.mean(numbers_in(counts[0], table, whole=True).per_row == 0) > 0.5:
        impressions[0].remark = f"“{counts[0].name}” is mostly 0"
        counts = []
    table.assign("count", counts + impressions)
    # In a wider table or a raw log, a number without a known name is more likely a user, a rank or a duration.
    if table.options.header_row == NO_HEADER or (len(table.columns) <= 3 and not table.having("date")):
        unnamed = (column for column in table.undecided() if not names.matches(_NO_WEIGHT, column.key))
        table.assign("count", filter(is_numeric, unnamed))


def read_searches(table: Table) -> SearchLog:
    query = table.needed("query")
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
