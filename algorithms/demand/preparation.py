"""From a search log to the sets that trees are scored on: section 5.1 of Avron et al. (2022)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from itertools import count

import numpy as np

from algorithms.arrays import Flags, Floats, Longs, Objects, Rows, objects
from algorithms.catalog import Catalog
from algorithms.demand.log import DailyCounts, Results, SearchLog, folded
from algorithms.demand.matching import LANGUAGES, WordIndex, words_of
from algorithms.demand.sets import Sets
from algorithms.settings import Settings, setting
from algorithms.tree import ROOT, Tree

RELEVANT_SCORE = 0.8  # the paper's cut-off for engine scores between 0 and 1


@dataclass(frozen=True, kw_only=True)
class Preparation(Settings):
    """How searches are matched, weighted and cleaned."""

    language: str = setting("english", "Language", "Decides which forms of a word match each other.", choices=LANGUAGES)
    titles_only: bool = setting(False, "Match titles only", "Leave out attribute values and category names.")
    window_days: int = setting(
        0, "Date window", "Count only this many of the log’s last days. 0 means all.", low=0, high=36_500
    )
    half_life_days: int = setting(
        0, "Favour recent searches", "A search this many days old counts half. 0 means no fading.", low=0, high=36_500
    )
    min_count: float = setting(0, "Fewest times searched", "Rarer searches are removed.", low=0, high=1e12)
    min_daily: float = setting(
        0, "Fewest times a day", "Remove a search that falls below this on any day in the window.", low=0, high=1e12
    )
    min_relevance: float | None = setting(
        None,
        "Relevance cut-off",
        "An uploaded result’s lowest rating, score or clicks, or worst rank. By default mid-scale for ratings.",
        low=-1e12,
        high=1e12,
    )
    min_results: int = setting(
        1, "Fewest products", "Remove a search that matches some products, but fewer than this.", low=1, high=10**7
    )
    max_spread: int = setting(
        10,
        "Most departments",
        "Remove a search spread over more of the live tree’s top categories. 0 means any.",
        low=0,
        high=10**6,
    )
    merge_similar: bool = setting(
        False, "Merge near-duplicates", "Build from one search where several match nearly the same products."
    )


class Step(StrEnum):
    """The steps that a search can be restored from, in the order in which they run."""

    STOP_LIST = "stop-list"
    OUTDATED = "outdated"
    RARE = "rare"
    IRRELEVANT = "irrelevant"  # removes products from a search
    NARROW = "narrow"
    SCATTERED = "scattered"
    MERGED = "merged"  # only while building


@dataclass(frozen=True)
class Curation:
    """What the user decided about single searches. Keyed by folded text and product id, and plain JSON."""

    stop_list: Sequence[str] = ()  # a search that contains one of these phrases is removed
    synonyms: Sequence[Sequence[str]] = ()
    added: Mapping[str, Sequence[str]] = field(default_factory=dict)  # search -> product ids
    removed: Mapping[str, Sequence[str]] = field(default_factory=dict)
    restored: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Step -> the searches that it spares


@dataclass(frozen=True, eq=False)
class Ledger:
    """What became of every search: parallel arrays, heaviest first."""

    texts: Objects  # str
    counts: Floats  # as uploaded
    weights: Floats  # after the date window and fading
    removed_by: Objects  # a Step's value, or empty where kept
    uploaded: Flags  # its results came from a file, not from the matcher
    sizes: Longs  # products matched
    cut: Longs  # results below the relevance cut-off
    unknown: Longs  # results that the catalog lacks
    spread: Longs  # top categories of the live tree that its products are in

    @property
    def kept(self) -> Flags:
        return self.removed_by == ""

    def take(self, rows: Longs) -> Ledger:
        return Ledger(*(getattr(self, column.name)[rows] for column in fields(self)))


@dataclass(frozen=True, eq=False)
class Prepared:
    sets: Sets  # the kept searches, in the ledger's order; one with no results is empty
    ledger: Ledger


def prepare(
    catalog: Catalog,
    log: SearchLog | None,
    results: Results | None,
    existing: Tree | None = None,
    settings: Preparation | None = None,
    curation: Curation | None = None,
    index: WordIndex | None = None,
) -> Prepared:
    """Weigh every search, find its products and clean the lot. `index` saves indexing the catalog again."""
    settings, curation = settings or Preparation(), curation or Curation()
    log = _with_searches_of(results, log)
    keys = [folded(text) for text in log.texts]
    found = find_products(keys, catalog, results, existing, settings, curation, index)
    counts, weights, quietest = _demand(log, settings)
    sizes, spread = found.products.sizes, _spread(found.products, existing)
    failed = {
        Step.STOP_LIST: _stopped(keys, curation.stop_list),
        Step.OUTDATED: (counts == 0) & (log.counts > 0),
        Step.RARE: (np.where(counts > 0, counts, log.counts) < settings.min_count) | (quietest < settings.min_daily),
        Step.NARROW: (sizes > 0) & (sizes < settings.min_results),
        Step.SCATTERED: spread > (settings.max_spread or np.inf),
    }
    weights = np.where(failed[Step.OUTDATED], log.counts, weights)  # what it weighs if it is restored
    removed_by = np.full(len(keys), "", object)
    for step, flags in reversed(failed.items()):
        removed_by[flags & ~_among(keys, curation.restored.get(step, ()))] = step.value
    order = np.argsort(-weights, kind="stable")
    ledger = Ledger(log.texts, log.counts, weights, removed_by, found.uploaded, sizes, found.cut, found.unknown, spread)
    ledger = ledger.take(order)
    return Prepared(Sets.of(log.texts.tolist(), found.products, weights).take(order[ledger.kept]), ledger)


@dataclass(frozen=True, eq=False)
class Found:
    products: Rows
    uploaded: Flags
    cut: Longs
    unknown: Longs


def find_products(
    keys: Sequence[str],
    catalog: Catalog,
    results: Results | None,
    existing: Tree | None,
    settings: Preparation,
    curation: Curation,
    index: WordIndex | None = None,
) -> Found:
    """Per folded search: its uploaded results if there are any, else what it matches; then the user's overrides."""
    row_of = dict(zip(map(folded, results.texts), count())) if results else {}
    uploaded = np.array([key in row_of for key in keys], bool)
    cut, unknown = np.zeros((2, len(keys)), np.int64)
    parts = [Rows.empty(0)]
    if results and uploaded.any():
        rows = [row_of[key] for key in keys if key in row_of]
        spared = _among(list(row_of), curation.restored.get(Step.IRRELEVANT, ()))
        relevant = results.products.keep(_relevant(results, settings) | spared[results.products.owners()]).take(rows)
        parts.append(relevant.renumbered(catalog.positions(results.product_ids)))
        cut[uploaded] = results.products.sizes[rows] - relevant.sizes
        unknown[uploaded] = relevant.sizes - parts[-1].sizes
    if not uploaded.all():
        index = index or WordIndex.of(catalog, existing, settings.language, settings.titles_only)
        parts.append(index.match([key for key in keys if key not in row_of], curation.synonyms))
    mixed = uploaded.any() and not uploaded.all()
    products = Rows.stack(parts).take(np.argsort(np.argsort(~uploaded, kind="stable"))) if mixed else parts[-1]
    return Found(_overridden(products, keys, catalog, curation), uploaded, cut, unknown)


def _among(keys: Sequence[str], chosen: Sequence[str]) -> Flags:
    return np.fromiter(map(set(chosen).__contains__, keys), bool, len(keys))


def _with_searches_of(results: Results | None, log: SearchLog | None) -> SearchLog:
    """The log, then the searches that only the results name. Those count once unless their file says more."""
    log = log or SearchLog(objects([]), np.empty(0))
    if results is None:
        return log
    new = ~_among([folded(text) for text in results.texts], [folded(text) for text in log.texts])
    counts = np.ones(len(new)) if results.counts is None else results.counts
    return SearchLog(np.append(log.texts, results.texts[new]), np.append(log.counts, counts[new]), log.daily)


def _demand(log: SearchLog, settings: Preparation) -> tuple[Floats, Floats, Floats]:
    """Per search: its count in the window, that count faded by age, and its count on its quietest day.

    Counts that have no date are taken as they are.
    """
    daily, size = log.daily, len(log.texts)
    if daily is None or not len(daily.day):
        return log.counts, log.counts, np.full(size, np.inf)
    age = (daily.day.max() - daily.day) / np.timedelta64(1, "D")
    recent = age < (settings.window_days or np.inf)
    fading = 0.5 ** (age / (settings.half_life_days or np.inf))
    dated, counts, weights = (
        np.bincount(daily.search, daily.count * factor, size).astype(float) for factor in (1, recent, recent * fading)
    )
    undated = np.where(np.isclose(log.counts, dated), 0, log.counts - dated)
    return undated + counts, undated + weights, np.where(dated > 0, _quietest_day(daily, recent, size), np.inf)


def _quietest_day(daily: DailyCounts, recent: Flags, size: int) -> Floats:
    quietest = np.full(size, np.inf)
    np.minimum.at(quietest, daily.search[recent], daily.count[recent])
    every_day = np.bincount(daily.search[recent], minlength=size) == len(np.unique(daily.day[recent]))
    return np.where(every_day, quietest, 0)


def _stopped(keys: Sequence[str], stop_list: Sequence[str]) -> Flags:
    phrases = {words_of(phrase) for phrase in stop_list} - {()}
    lengths = {len(phrase) for phrase in phrases}

    def has_phrase(words: tuple[str, ...]) -> bool:
        return any(words[start : start + length] in phrases for length in lengths for start in range(len(words)))

    return np.array([bool(phrases) and has_phrase(words_of(key)) for key in keys], bool)


def relevance_cutoff(results: Results, settings: Preparation) -> float | None:
    """The cut-off in force, in the units of the file. None keeps every result."""
    values = results.relevance
    if values is None or np.isnan(values).all():
        return None
    if settings.min_relevance is not None:
        return settings.min_relevance
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    match results.relevance_kind:
        case "rating":
            return (min(low, 1) + high) / 2  # a scale starts at 1 or lower, even if nobody used that grade
        case "score" if low >= 0 and high <= 1:
            return RELEVANT_SCORE
        case "clicks":
            return 1
    return None


def _relevant(results: Results, settings: Preparation) -> Flags:
    cutoff = relevance_cutoff(results, settings)
    if cutoff is None or results.relevance is None:
        return np.ones(len(results.products.values), bool)
    return ~(results.relevance < (-cutoff if results.relevance_kind == "rank" else cutoff))  # an unrated result stays


def _overridden(products: Rows, keys: Sequence[str], catalog: Catalog, curation: Curation) -> Rows:
    changed = [row for row, key in enumerate(keys) if key in curation.added or key in curation.removed]
    if not changed:
        return products
    lists = list(products)
    for row in changed:
        added, removed = (catalog.positions(ids.get(keys[row], ())) for ids in (curation.added, curation.removed))
        lists[row] = np.setdiff1d(np.append(lists[row], added[added >= 0]), removed)
    return Rows.from_lists(lists)


def _spread(products: Rows, existing: Tree | None) -> Longs:
    """Per search, how many departments its products are in: the categories under the live tree's first fork."""
    if existing is None:
        return np.zeros(len(products), np.int64)
    fork = ROOT
    while len(existing.children[fork]) == 1:
        fork = int(existing.children[fork][0])
    department = np.searchsorted(existing.children[fork], np.arange(len(existing)), side="right") - 1
    of_product = existing.homes.renumbered(department).matrix(len(existing), bool)
    return np.diff((products.matrix(existing.product_count, bool) @ of_product).indptr).astype(np.int64)
