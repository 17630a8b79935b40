"""The links that an attribute makes of some rows. Every builder, and Rebuild, splits in this way.

With no limit on children there is one link per value, as in the paper. Under a limit, numbers fall into ranges, and
of other values the most popular get a link and the rest share one. Rows with no value share a link too.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from algorithms.arrays import Floats, Ints, Longs
from algorithms.attributes.table import Table
from algorithms.compiled import Index, lean_kernel, lean_step

_USELESS, _POOR, _GOOD = range(3)
_MOST_RANGES = 8
_RANGE_FILL = 0.7  # of a page; round cuts make ranges uneven
_CUT_LEEWAY = 0.45  # how far a cut may stray from equal shares to find a round number, in ranges


class Tally(NamedTuple):
    """What `survey` last found. A link is known by its leading value, which holds the sums for all its values."""

    counts: Ints  # per value; 0 for one that follows another
    weights: Floats
    tolls: Floats  # weight times link cost
    leaders: Ints
    lows: Floats  # where a leader's range starts
    seen: Ints  # from `first[a]`, the values of attribute `a` that were met
    seen_counts: Longs  # per attribute
    choices: Ints  # the attributes that may split the rows
    spare: Ints  # per row

    @classmethod
    def of(cls, table: Table) -> Tally:
        values, (rows, attributes) = len(table.costs), table.values.shape
        return cls(
            np.zeros(values, np.int32),
            np.zeros(values),
            np.zeros(values),
            np.zeros(values, np.int32),
            np.zeros(values),
            np.zeros(values, np.int32),
            np.zeros(attributes, np.int64),
            np.zeros(attributes, np.int32),
            np.zeros(rows, np.int32),
        )


@lean_step
def sort_by(items: Ints, keys: Floats, sign: float) -> None:
    """Shell sort by `sign * keys[item]`, then by item. numba's own sorts take seconds to compile."""
    gap = len(items)
    while gap > 1:
        gap = max(1, gap * 4 // 11)
        for index in range(gap, len(items)):
            item, place = items[index], index
            while place >= gap:
                before = items[place - gap]
                if sign * keys[before] < sign * keys[item] or (keys[before] == keys[item] and before < item):
                    break
                items[place] = before
                place -= gap
            items[place] = item


@lean_kernel
def roundest(low: float, high: float) -> float:
    """The number in (low, high] with the fewest digits, a last digit of 5 counting as half of one."""
    exponent = math.ceil(math.log10(max(abs(low), abs(high))))
    for trial in range(32):
        power, parts = exponent - trial // 2, 1 + trial % 2
        # Both are whole numbers, so the result is the float that its decimal spelling denotes.
        times, over = math.pow(10.0, max(power, 0) * 1.0), math.pow(10.0, max(-power, 0) * 1.0) * parts
        steps = np.rint((low + high) / 2 * over / times)
        if steps * times / over <= low:
            steps += 1
        if steps * times / over <= high:
            return steps * times / over + 0.0  # not -0.0
    return high


@lean_step
def _lead_ranges(values: Ints, counts: Ints, numbers: Floats, leaders: Ints, lows: Floats, ranges: int) -> None:
    """Cut ascending values into about so many ranges of about equal size, at round numbers."""
    total = 0
    for value in values:
        total += counts[value]
        lows[value] = np.nan
    index, passed = 0, counts[values[0]]
    for cut in range(1, ranges):
        while passed < (cut - _CUT_LEEWAY) * total / ranges:
            index += 1
            passed += counts[values[index]]
        below = max(index - 1, 0)
        while passed < (cut + _CUT_LEEWAY) * total / ranges:
            index += 1
            passed += counts[values[index]]
        # Reach one value further where a single common one fills the leeway.
        above = min(max(index, below + 2), len(values) - 1)
        low, high = numbers[values[below]], numbers[values[above]]
        if low < high:
            number = roundest(low, high)
            while numbers[values[below]] < number:
                below += 1
            lows[values[below]] = number
    leader = values[0]
    for value in values:
        if not np.isnan(lows[value]):
            leader = value
        leaders[value] = leader


@lean_step
def _lead_popular(values: Ints, counts: Ints, leaders: Ints, other: int, links: int, fewest_rows: int) -> None:
    """Of values in falling popularity, those that get none of the links follow `other`."""
    followers, follower = 0, 0
    for value in values:
        if links > 1 and counts[value] >= fewest_rows:
            links -= 1
        else:
            leaders[value] = other
            followers, follower = followers + 1, value
    if followers == 1:
        leaders[follower] = follower


@lean_step
def _share_links(table: Table, tally: Tally, attribute: int, row_count: int) -> int:
    """Make values share links, within the limits. Returns the number of links."""
    counts, weights, tolls, leaders, lows, seen, seen_counts, _, _ = tally
    begin, links = table.first[attribute], seen_counts[attribute]
    other, missing = table.first[attribute + 1] - 2, table.first[attribute + 1] - 1
    ranged, gap = table.ranged[attribute], min(counts[missing], 1)
    for index in range(begin, begin + links):
        if seen[index] == missing:
            seen[index], seen[begin + links - 1] = seen[begin + links - 1], missing
    values, room = seen[begin : begin + links - gap], table.most_links - gap
    sort_by(values, table.numbers if ranged else weights, 1.0 if ranged else -1.0)
    if not ranged:
        _lead_popular(values, counts, leaders, other, room, 1 if attribute < table.preferred else table.fewest_rows)
    elif len(values) > 1:
        pages = math.ceil((row_count - counts[missing]) / (_RANGE_FILL * table.page_size))
        _lead_ranges(values, counts, table.numbers, leaders, lows, min(max(2, pages), room, _MOST_RANGES))
    tolls[other] = 0.0
    for value in values:
        leader = leaders[value]
        if leader != value:
            links -= min(counts[leader], 1)
            counts[leader] += counts[value]
            weights[leader] += weights[value]
            tolls[leader] += tolls[value] if ranged else weights[value] * table.costs[other]
            counts[value] = 0
    if counts[other]:
        seen[begin + seen_counts[attribute]] = other
        seen_counts[attribute] += 1
    return links


@lean_step
def _grade(rows: int, largest: int, other: int, missing: int, full: bool, page_size: int) -> int:
    """How a menu reads to a shopper, which the metrics cannot see. Only those of the best grade are choices."""
    peels_off_a_few = 5 * largest > 4 * rows and 2 * (rows - largest) < page_size
    if peels_off_a_few or 2 * (missing if full else missing + other) > rows:
        return _USELESS
    return _POOR if 5 * (missing + other) > rows else _GOOD


@lean_step
def survey(table: Table, tally: Tally, rows: Ints, start: Index, stop: Index) -> int:
    """Find the links that each attribute in `range(start, stop)` makes of the rows. Returns the number of choices."""
    counts, weights, tolls, leaders, _, seen, seen_counts, choices, _ = tally
    cells, first = table.values, table.first
    for attribute in range(start, stop):
        for index in range(first[attribute], first[attribute] + seen_counts[attribute]):
            counts[seen[index]], weights[seen[index]] = 0, 0.0
        seen_counts[attribute] = 0
    for row in rows:
        weight = table.weights[row]
        for attribute in range(start, stop):
            value = cells[row, attribute]
            seen[first[attribute] + seen_counts[attribute]] = value  # kept only if new, without a branch
            seen_counts[attribute] += counts[value] == 0
            counts[value] += 1
            weights[value] += weight
    choice_count, best = 0, _POOR
    for attribute in range(start, stop):
        links, largest = seen_counts[attribute], 0
        plain = links <= table.most_links and not table.ranged[attribute]
        for index in range(first[attribute], first[attribute] + links):
            value = seen[index]
            leaders[value], tolls[value] = value, weights[value] * table.costs[value]
            plain &= counts[value] >= table.fewest_rows
            largest = max(largest, counts[value])
        if links > 1 and not plain:
            links = _share_links(table, tally, attribute, len(rows))
        if not 1 < links <= table.most_links:
            continue
        other, missing = counts[first[attribute + 1] - 2], counts[first[attribute + 1] - 1]
        grade = _GOOD
        if table.tidy:
            grade = _grade(len(rows), largest, other, missing, links == table.most_links, table.page_size)
        if attribute < table.pinned or (attribute < table.preferred and grade and largest <= 0.9 * len(rows)):
            choices[0] = attribute
            return 1
        if grade > best:
            choice_count, best = 0, grade
        if grade == best:
            choices[choice_count] = attribute
            choice_count += 1
    return choice_count


@lean_step
def is_imposed(table: Table, tally: Tally, choice_count: Index) -> bool:
    """Whether the last survey left only a pinned or preferred attribute, which splits whatever that costs."""
    return choice_count == 1 and tally.choices[0] < table.preferred


@lean_step
def listing_cost(table: Table, rows: Ints) -> float:
    """The cost of leaving two or more rows in one category. Sorts them if they take several pages."""
    if len(rows) > table.page_size:
        sort_by(rows, table.weights, -1.0)
    cost = 0.0
    for index in range(len(rows)):
        cost += table.weights[rows[index]] * (1 + index // table.page_size)
    return cost * table.click


@lean_step
def partition(table: Table, tally: Tally, rows: Ints, attribute: Index, links: Ints, ends: Ints) -> int:
    """Sort surveyed rows by link, stably. Writes each link's leader and where its rows end; returns how many."""
    counts, leaders, spare = tally.counts, tally.leaders, tally.spare
    link_count = filled = 0
    for index in range(table.first[attribute], table.first[attribute] + tally.seen_counts[attribute]):
        value = tally.seen[index]
        if counts[value]:
            filled, counts[value] = filled + counts[value], filled  # the count becomes the link's cursor
            links[link_count], ends[link_count] = value, filled
            link_count += 1
    for row in rows:
        leader = leaders[table.values[row, attribute]]
        spare[counts[leader]] = row
        counts[leader] += 1
    for index in range(len(rows)):
        rows[index] = spare[index]
    return link_count
