"""Ways to divide a crowd into no more named groups than there is room for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from algorithms.arrays import Flags, Floats, Ints, Longs
from algorithms.publishing import wording
from algorithms.publishing.clustering import cluster
from algorithms.publishing.crowd import COMFORTABLE, FEWEST, HUGE, NONE, Crowd, Sorting
from algorithms.publishing.words import unit_rows, weighted_by_rarity
from algorithms.rules import attribute_label, names_a_kind

MOST_DEPARTMENTS = 28
RUN = 12  # pages of products in a run of the alphabet


@dataclass(frozen=True, eq=False)
class Split:
    groups: Ints  # per item, its position in `names`, or NONE where it stays as it is
    names: list[str]  # empty where it is still to be found
    trailing: int = 0  # this many of the last groups are shown last, in their order

    def links(self, crowd: Crowd) -> int:
        """How many subcategories it leaves."""
        used = np.count_nonzero(np.bincount(self.groups + 1)[1:])
        return int(used + np.count_nonzero(self.groups[: len(crowd.names)] == NONE))

    def with_last(self, items: Flags, name: str) -> Split:
        return Split(np.where(items, len(self.names), self.groups), [*self.names, name], self.trailing + 1)


def splits(crowd: Crowd, room: int) -> Iterator[Split]:
    """The most natural first. Any may still have more links than there is room for."""
    sorting = crowd.best_sorting(room)
    values = np.flatnonzero(sorting.sound).tolist() if sorting else []
    groups = np.full(len(crowd), NONE, np.int32)
    if sorting:
        groups = np.where(sorting.grouped, np.append(np.cumsum(sorting.sound), 0)[sorting.values] - 1, groups)
    plain = _with_value_lists(crowd, Split(groups, [sorting.name(value) for value in values if sorting]))
    endless = crowd.clues.titled and not sorting and len(crowd) - len(crowd.names) > HUGE * crowd.settings.page_size
    if endless and room > 1:
        yield _by_alphabet(crowd, room, with_products=True)
    if plain.links(crowd) <= room:
        yield _with_rest(crowd, plain, room)
    if sorting and sorting.nouns and len(sorting.sound) > room > 2 and not _has_short_tail(crowd, plain, room):
        count = min(room - 1 - plain.trailing, MOST_DEPARTMENTS, max(len(sorting.sound) // 3, 2))
        for attempt in (count, count // 2):
            yield _departments(crowd, sorting, plain, max(attempt, 2))
    if plain.names:
        yield _with_rest(crowd, plain, room)
    if len(crowd.names) > room > 1:
        yield _by_alphabet(crowd, room, with_products=False)


def _has_short_tail(crowd: Crowd, split: Split, room: int) -> bool:
    """Whether all that finds no room would fit on one more level."""
    strays = int(np.count_nonzero(split.groups[len(crowd.names) :] == NONE))
    return split.links(crowd) + strays // FEWEST < 1.5 * room


def _with_value_lists(crowd: Crowd, split: Split) -> Split:
    """Subcategories that are named after values of one attribute, such as brands, go under "Shop by Brand"."""
    for facet in crowd.clues.attributes:
        if names_a_kind(facet.attribute):
            continue
        alone = np.flatnonzero(split.groups[: len(crowd.names)] == NONE)
        if len(alone) <= COMFORTABLE // 2:
            break
        listed = np.zeros(len(crowd), bool)
        for item, value in zip(alone.tolist(), facet.describing(crowd.samples.take(alone), 0.2).tolist(), strict=True):
            listed[item] = value >= 0 and wording.name_key(facet.name(value)) == wording.name_key(crowd.names[item])
        if 3 <= listed.sum() < len(crowd.names) and not crowd.name.startswith("Shop by"):
            split = split.with_last(listed, f"Shop by {wording.tidy(attribute_label(facet.attribute))}")
    return split


def _with_rest(crowd: Crowd, split: Split, room: int) -> Split:
    """One more group, for the lightest links where there are too many, and for more than a page of loose products."""
    rest = (split.groups == NONE) & ~crowd.is_category
    excess = split.links(crowd) - room
    if excess > 0:
        links = np.where(split.groups == NONE, len(split.names) + np.arange(len(crowd)), split.groups)
        weights = np.bincount(links, crowd.weights * ~rest)
        lightest = np.argsort(np.where(weights > 0, weights, np.inf), kind="stable")[: excess + 1]
        rest |= np.isin(links, lightest)
    elif excess == 0 or np.count_nonzero(rest) <= crowd.settings.page_size or not split.names:
        return split
    if rest.all() or crowd.sizes[rest].sum() < crowd.settings.min_products:
        return split
    return split.with_last(rest, wording.more(crowd.name))


def _departments(crowd: Crowd, sorting: Sorting, plain: Split, count: int) -> Split:
    """Cluster the values by their products' words. An item without a value joins the cluster that is most like it."""
    parts, value_count = sorting.values.copy(), len(sorting.sound)
    parts[parts == NONE] = value_count + np.arange(np.count_nonzero(parts == NONE))
    vectors = crowd.pooled(parts, np.sqrt(crowd.sizes) / crowd.samples.sizes.clip(1))
    vectors.data = np.sqrt(vectors.data)
    weights = np.bincount(parts, crowd.weights).astype(np.float64)
    clusters = cluster(unit_rows(weighted_by_rarity(vectors)), np.sqrt(weights[:value_count]), count)
    totals = np.bincount(clusters + 1, weights, count + 1)[1:]
    sizes = np.bincount(clusters[parts] + 1, crowd.sizes, count + 1)[1:]
    names = [_name_of(np.flatnonzero(clusters[:value_count] == each), sorting, weights) for each in range(count)]
    slight = (totals < 0.01) & (sizes < 2 * crowd.settings.page_size) | (sizes < crowd.settings.min_products)
    split = Split(np.where(np.append(slight, True)[clusters[parts]], NONE, clusters[parts]), names)
    for number in range(len(plain.names) - plain.trailing, len(plain.names)):
        split = split.with_last(plain.groups == number, plain.names[number])
    rest = split.groups == NONE
    enough = crowd.sizes[rest].sum() >= max(crowd.settings.min_products, FEWEST)
    return split.with_last(rest, wording.more(crowd.name)) if enough else split


def _name_of(values: Longs, sorting: Sorting, weights: Floats) -> str:
    """After the heaviest values, leaving out those that are slight beside the first."""
    shown = [value for value in values[:4].tolist() if weights[value] >= weights[values[0]] / 8]
    return wording.listed([sorting.name(value) for value in shown]) if shown else ""


def _by_alphabet(crowd: Crowd, room: int, with_products: bool) -> Split:
    """For what nothing else tells apart, such as films. The most searched stay, and the others go into runs."""
    titles = crowd.clues.problem.catalog.titles
    loose = crowd.samples.values[crowd.samples.offsets[len(crowd.names)] :].tolist() if with_products else []
    texts = np.array([_alphabetised(text) for text in (*crowd.names, *(titles[product] for product in loose))])
    loads = np.where(crowd.is_category, 1 / min(room, 2 * COMFORTABLE), 1 / (RUN * crowd.settings.page_size))
    count = int(np.clip(np.ceil(loads[: len(texts)].sum()), 2, room))
    staying = np.argsort(-crowd.appeal, kind="stable")[: min(COMFORTABLE, (room - count) // 2)]
    items = np.delete(np.arange(len(texts)), staying)
    for length in (1, 2, 3):
        starts, letters = np.unique(texts[items].astype(f"U{length}"), return_inverse=True)
        if len(starts) > 1:
            break
    letter_loads = np.bincount(letters, loads[items])
    runs = ((np.cumsum(letter_loads) - letter_loads / 2) / letter_loads.sum() * count).astype(int)
    split = Split(np.full(len(crowd), NONE, np.int32), [])
    for run in np.unique(runs):
        held = np.zeros(len(crowd), bool)
        held[items[runs[letters] == run]] = True
        span = "–".join(dict.fromkeys(starts[runs == run][[0, -1]].tolist()))
        if crowd.sizes[held].sum() >= crowd.settings.min_products:
            split = split.with_last(held, f"{crowd.name.partition(': ')[0] or 'Products'}: {span}")
    return split


def _alphabetised(text: str) -> str:
    """The first three letters that count. All that starts with no letter comes first, under "#"."""
    letters = "".join(filter(str.isalnum, text.lower().removeprefix("the ")[:8]))[:3]
    return letters.title() if letters[:1].isalpha() else "#"
