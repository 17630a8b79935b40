"""Ways to divide a crowd into no more named groups than there is room for."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from algorithms.arrays import Flags, Ints, Longs, flags_of
from algorithms.publishing import wording
from algorithms.publishing.crowd import COMFORTABLE, FEWEST, NONE, TINY, Crowd, Sorting
from algorithms.publishing.departments import departments
from algorithms.publishing.subjects import SHOP_BY_BRAND
from algorithms.publishing.words import unit_rows, weighted_by_rarity

MOST_DEPARTMENTS = 28
ENDLESS = 12  # pages of products that are worth an alphabet
RUN = 4  # pages of products in a run of it
POPULAR = "Popular Searches"
_LIST = re.compile(rf"^Shop by |^{POPULAR}|: \S{{1,3}}(–\S{{1,3}})?$")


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
    sorting = None if _is_list(crowd) else crowd.best_sorting(room)
    values = np.flatnonzero(sorting.sound).tolist() if sorting else []
    groups = np.full(len(crowd), NONE, np.int32)
    if sorting:
        groups = np.where(sorting.grouped, np.append(np.cumsum(sorting.sound), 0)[sorting.values] - 1, groups)
    plain = _with_themes(crowd, Split(groups, [sorting.name(value) for value in values if sorting]))
    if crowd.clues.titled and not sorting and len(crowd.loose) > ENDLESS * crowd.settings.page_size and room > 2:
        yield _products_by_alphabet(crowd, room)
    if plain.links(crowd) <= room:
        yield _with_rest(crowd, plain, room)
    if sorting and sorting.nouns and len(sorting.sound) > room > 2 and not _has_short_tail(crowd, plain, room):
        count = min(room - 1 - plain.trailing, MOST_DEPARTMENTS, max(len(sorting.sound) // 3, 2))
        for attempt in (count, count // 2):
            yield _departments(crowd, sorting, max(attempt, 2))
    if plain.names:
        yield _with_rest(crowd, plain, room)
    if len(crowd.names) > room > 1:
        yield _categories_by_alphabet(crowd, room)


def _is_list(crowd: Crowd) -> bool:
    """Whether it gathers brands or themes, or is a run of the alphabet. Those are looked up by name."""
    return bool(_LIST.search(crowd.name))


def _has_short_tail(crowd: Crowd, split: Split, room: int) -> bool:
    """Whether all that finds no room would fit on one more level."""
    strays = int(np.count_nonzero(split.groups[len(crowd.names) :] == NONE))
    return split.links(crowd) + strays // FEWEST < 1.5 * room


def _with_themes(crowd: Crowd, split: Split) -> Split:
    """Brands go under "Shop by Brand", and the themes that no group takes under "Shop by Colour" or the like."""
    if (len(crowd.names) <= COMFORTABLE and not split.names and not crowd.is_root) or _is_list(crowd):
        return split
    lists = np.pad(crowd.subjects.lists, (0, len(crowd) - len(crowd.names)), constant_values="")
    free = crowd.themes & ((split.groups == NONE) | (lists == SHOP_BY_BRAND))
    for name in sorted(set(lists[free]) - {""}):
        if np.count_nonzero(listed := free & (lists == name)) >= (2 if name == SHOP_BY_BRAND else TINY):
            split = split.with_last(listed, name)
    others = crowd.themes & (split.groups == NONE)
    return split.with_last(others, POPULAR) if 1 < np.count_nonzero(others) < len(crowd) else split


def _with_rest(crowd: Crowd, split: Split, room: int) -> Split:
    """One more group, for the lightest links where there are too many, and for too many loose products."""
    loose = (split.groups == NONE) & ~crowd.is_category
    rest = loose | (split.groups == NONE) & crowd.slight
    excess = split.links(crowd) - room
    if crowd.is_root:
        wanted = int(rest.sum()) >= TINY if len(_hosts(split)) else bool(loose.any())
    else:
        wanted = excess < 0 and bool(split.names) and int(rest.sum()) > crowd.settings.page_size
    if excess <= 0 and not wanted:
        return split
    if excess >= 0:
        links = np.where(split.groups == NONE, len(split.names) + np.arange(len(crowd)), split.groups)
        weights = np.bincount(links, crowd.weights * ~loose)
        rest |= np.isin(links, np.argsort(np.where(weights > 0, weights, np.inf), kind="stable")[: excess + 1])
    if rest.all() or crowd.sizes[rest].sum() < crowd.settings.min_products:
        return split
    return split.with_last(rest, wording.more(crowd.name))


def _hosts(split: Split) -> Longs:
    """The groups that will be made even without another product."""
    return np.flatnonzero(np.bincount(split.groups + 1)[1:] >= TINY)


def without_strays(crowd: Crowd, split: Split) -> Split:
    """Loose products join the group whose words they share most, or else the last."""
    strays, hosts = np.flatnonzero((split.groups == NONE) & ~crowd.is_category), _hosts(split)
    if not len(strays) or not len(hosts):
        return split
    pooling = crowd.pooling(split.groups + 1, np.ones(len(crowd.samples.values)))[hosts + 1]
    profiles = unit_rows(weighted_by_rarity(pooling @ crowd.clues.terms(crowd.samples.values)))
    likeness = (crowd.clues.terms(crowd.samples.take(strays).values) @ profiles.T).toarray()
    groups = split.groups.copy()
    groups[strays] = np.where(likeness.any(axis=1), hosts[likeness.argmax(axis=1)], hosts[-1])
    return replace(split, groups=groups)


def _departments(crowd: Crowd, sorting: Sorting, count: int) -> Split:
    groups, names = departments(crowd, sorting, count)
    split = _with_themes(crowd, Split(groups, names))
    rest = split.groups == NONE
    enough = crowd.sizes[rest].sum() >= max(crowd.settings.min_products, FEWEST)
    return split.with_last(rest, wording.more(crowd.name)) if enough else split


def _products_by_alphabet(crowd: Crowd, room: int) -> Split:
    """For what nothing else tells apart, such as films. A few subcategories stay in sight, and more share a group."""
    split = Split(np.full(len(crowd), NONE, np.int32), [])
    if len(crowd.names) > min(TINY, room - 2):
        split = split.with_last(crowd.is_category, POPULAR)
    titles = [crowd.clues.problem.catalog.titles[product] for product in crowd.loose.tolist()]
    count = min(math.ceil(len(titles) / (RUN * crowd.settings.page_size)), room - split.links(crowd))
    return _with_runs(crowd, split, np.flatnonzero(~crowd.is_category), titles, count)


def _categories_by_alphabet(crowd: Crowd, room: int) -> Split:
    """The most searched stay, and the others go into runs."""
    count = min(max(math.ceil(len(crowd.names) / min(room, 2 * COMFORTABLE)), 2), room)
    items = np.argsort(-crowd.appeal, kind="stable")[min(COMFORTABLE, (room - count) // 2) :]
    return _with_runs(crowd, Split(np.full(len(crowd), NONE, np.int32), []), items, crowd.names[items], count)


def _with_runs(crowd: Crowd, split: Split, items: Longs, texts: Iterable[str], count: int) -> Split:
    """The items in up to `count` runs of about equal length, by as few initials of their texts as tell them apart."""
    initials = np.array(list(map(_alphabetised, texts)))
    for length in (1, 2, 3):
        starts, letters, loads = np.unique(initials.astype(f"U{length}"), return_inverse=True, return_counts=True)
        if len(starts) > 1:
            break
    runs = ((np.cumsum(loads) - loads / 2) / len(items) * count).astype(int)
    for run in np.unique(runs):
        held = flags_of(items[runs[letters] == run], len(crowd))
        span = "–".join(dict.fromkeys(starts[runs == run][[0, -1]].tolist()))
        if crowd.sizes[held].sum() >= crowd.settings.min_products:
            split = split.with_last(held, f"{crowd.name.partition(': ')[0] or 'Products'}: {span}")
    return split


def _alphabetised(text: str) -> str:
    """The first three letters that count. All that starts with no letter comes first, under "#"."""
    letters = "".join(filter(str.isalnum, text.lower().removeprefix("the ")[:8]))[:3]
    return letters.title() if letters[:1].isalpha() else "#"
