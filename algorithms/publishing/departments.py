"""Gathering more kinds of product than there is room for into departments of like ones."""

import numpy as np
from scipy import sparse

from algorithms.arrays import Flags, Floats, Ints, Longs
from algorithms.publishing import wording
from algorithms.publishing.clues import NEARLY_ALL, commonest
from algorithms.publishing.clustering import cluster
from algorithms.publishing.crowd import FEWEST, NONE, TINY, Crowd, Sorting
from algorithms.publishing.words import profiles


def departments(crowd: Crowd, sorting: Sorting, count: int) -> tuple[Ints, list[str]]:
    """Per item its department or NONE, and their names. Values are clustered by their products' words."""
    parts, value_count = sorting.values.copy(), len(sorting.sound)
    parts[parts == NONE] = value_count + np.arange(np.count_nonzero(parts == NONE))
    weights = np.bincount(parts, crowd.weights)[:value_count].astype(np.float64)
    sizes = np.bincount(parts, crowd.sizes)[:value_count]
    notable = sorting.sound | (sizes >= 2 * FEWEST)
    strict = wording.is_rest(crowd.name)  # what fitted no department above is not forced into one here
    clusters = cluster(_vectors(crowd, parts), weights[: max(notable.sum(), count + 1)], count, strict)
    clusters[~np.isin(clusters, clusters[:value_count][notable])] = NONE
    groups = clusters[parts]
    broad = crowd.themes & (crowd.sizes >= crowd.settings.page_size)
    groups[broad] = _of_themes(crowd, broad, groups)
    lonely = np.bincount(groups[crowd.themes] + 1, minlength=groups.max() + 2)[groups + 1] < TINY
    groups[crowd.themes & lonely] = NONE
    kept = _heaviest(crowd, groups, count)
    numbers = np.full(clusters.max() + 2, NONE, np.int32)
    numbers[kept] = np.arange(len(kept))
    prominence = np.sqrt(weights * sizes) * notable
    return numbers[groups], [_name_of(sorting, prominence * (clusters[:value_count] == each)) for each in kept]


def _heaviest(crowd: Crowd, groups: Ints, count: int) -> Longs:
    """Up to `count` groups, of those that are large enough to be a department."""
    shares, sizes = (np.bincount(groups + 1, each)[1:] for each in (crowd.weights, crowd.sizes))
    enough = sizes >= np.where(shares < 0.01, 2 * crowd.settings.page_size, 1).clip(crowd.settings.min_products)
    return np.argsort(-shares * enough, kind="stable")[: min(count, np.count_nonzero(enough))]


def _vectors(crowd: Crowd, parts: Ints) -> sparse.csr_array:
    """Parts by their telling words and their makers. The films among "Irons" say nothing of irons, so are left out."""
    clues, owners, products = crowd.clues, crowd.samples.owners(), crowd.samples.values
    typical = (crowd.kinds[owners] < 0) | (crowd.kinds[owners] == clues.kind.of_product[products])
    shares = (np.sqrt(crowd.sizes) / crowd.samples.sizes.clip(1))[owners]
    if not clues.titled:
        return profiles([crowd.pooling(parts, shares) @ clues.terms(products)])
    pooling = crowd.pooling(parts, shares * typical)
    return profiles([pooling @ each for each in clues.words.evidence(products, clues.makers(products))])


def _of_themes(crowd: Crowd, themes: Flags, groups: Ints) -> Ints:
    """Per theme, the department that has the kinds of nearly all its products."""
    kinds = crowd.clues.kind.of_product
    of_kind = np.full(kinds.max() + 2, NONE, np.int32)
    settled = crowd.kinds >= 0
    of_kind[crowd.kinds[settled]] = groups[settled]
    samples = crowd.samples.take(np.flatnonzero(themes))
    found = of_kind[kinds[samples.values]]
    return commonest(samples.keep(found != NONE), found[found != NONE], NEARLY_ALL)


def _name_of(sorting: Sorting, prominence: Floats) -> str:
    """After the most prominent values, leaving out those that are slight beside the first."""
    values = np.argsort(-prominence, kind="stable")[:5]
    shown = values[prominence[values] >= prominence.max() / 8]
    return wording.listed([sorting.name(value) for value in shown.tolist()])
