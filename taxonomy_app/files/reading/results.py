"""The products that each search returned: ratings, scores, ranks, click logs and the CTCR authors' JSON."""

import re

import numpy as np

from algorithms.arrays import Floats, Longs, Rows, objects
from algorithms.demand.log import Results
from algorithms.errors import Refused
from taxonomy_app.files.reading import vocabulary as names
from taxonomy_app.files.reading.numbers import needed_numbers, numbers_in
from taxonomy_app.files.reading.options import NO_HEADER
from taxonomy_app.files.reading.searches import assign_query, fold_spellings, skip_non_searches
from taxonomy_app.files.reading.table import Column, Table, listing, sums_by

_MEASURES = {"rating": names.RATING, "score": names.SCORE, "clicks": names.CLICKS, "rank": names.RANK}
# The labels of the WANDS and ESCI data sets, and of yes-or-no judgments.
_GRADES = {"exact": "3", "partial": "1", "substitute": "1", "complement": "0", "irrelevant": "0", "relevant": "3"}
_GRADES |= {"e": "3", "s": "1", "c": "0", "i": "0", "yes": "1", "no": "0", "true": "1", "false": "0"}


def guess_result_roles(table: Table) -> None:
    assign_query(table, taken=names.RATING)
    table.assign("id", table.named(f"{names.ANY_ID} product item doc(ument)? result"))
    if table.options.header_row == NO_HEADER:
        table.assign("id", table.undecided())
        table.assign("rating", table.undecided())
    for role, patterns in _MEASURES.items():
        if not table.having(*_MEASURES):
            table.assign(role, table.named(patterns))
    table.assign("count", table.named("searches (search|query)(count|volume|frequency) count frequency weight"))


def read_results(table: Table) -> Results:
    if not table.having("query") and (numbered := [c.name for c in table.columns if c.key in ("queryid", "qid")]):
        raise Refused(
            f"The searches are named only by “{numbered[0]}”. Add a column with their text, "
            "or choose that one as the “Search” to go on with numbers."
        )
    query, product = table.needed("query"), table.needed("id")
    skip_non_searches(table, query)
    kind, relevance = _relevance(table)
    count = table.one("count")
    texts, searches = fold_spellings(query, np.ones(len(table)))
    table.record("note", ~product.filled, "These rows name a search and no product, so it may have no results.")

    width = len(product.values)
    keys = searches.astype(np.int64) * width + product.codes
    pairs, pair_of = np.unique(keys, return_inverse=True)
    if len(pairs) < len(keys):
        table.fold(pair_of, "The same search and product are in an earlier row.")
    if not kind and (unused := [c.name for c in table.having("ignore") if re.search("rating|relevan|score", c.key)]):
        table.account.note(f"No column is the rating, so every row is a result. Choose among {listing(unused)}.")
    if not kind and not count and len(pairs) < 0.95 * len(keys):
        table.account.note("Pairs repeat, so each row was counted as one click.")
        kind, relevance = "clicks", np.ones(len(table))
    found = pairs % width > 0
    return Results(
        texts,
        _counts(table, count, query, searches) if count else None,
        objects(product.values[1:]),
        Rows.from_pairs(pairs[found] // width, pairs[found] % width - 1, len(texts)),
        _per_pair(kind, relevance, pair_of)[found] if kind else None,
        kind,
    )


def _relevance(table: Table) -> tuple[str, Floats]:
    """The kind of measure that the file has, if any, and its value in each row. Higher is better."""
    columns = table.having(*_MEASURES)
    if len(columns) > 1:
        raise Refused("Only one column can be the rating, score, rank or clicks.")
    if not columns:
        return "", np.empty(0)
    column = columns[0]
    column.rewrite(lambda text: _GRADES.get(text.casefold(), text))
    numbers = needed_numbers(table, column, whole=column.role == "clicks")
    return column.role, -numbers if column.role == "rank" else numbers


def _per_pair(kind: str, relevance: Floats, pair_of: Longs) -> Floats:
    """Clicks add up, raters are averaged, and the best rank or score counts."""
    if kind in ("clicks", "rating"):
        return sums_by(pair_of, relevance) / (np.bincount(pair_of) if kind == "rating" else 1)
    best = np.full(pair_of.max() + 1, -np.inf)
    np.maximum.at(best, pair_of, relevance)
    return best


def _counts(table: Table, count: Column, query: Column, searches: np.ndarray) -> Floats:
    """A search's count is repeated on each of its rows, and its spellings add up."""
    numbers = numbers_in(count, table, whole=True).per_row
    table.record("note", count.filled & ~(numbers >= 0), f"“{count.name}” is not a count in these rows.")
    per_spelling, search_of = np.zeros(len(query.values)), np.zeros(len(query.values), np.int64)
    np.fmax.at(per_spelling, query.codes, numbers)
    search_of[query.codes] = searches
    return sums_by(search_of, per_spelling)
