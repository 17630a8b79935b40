"""From what shoppers typed to what a shop would call it: "cooktop" to "Cooktops", and "hello" to "Hello Kitty"."""

import re

import numpy as np

from algorithms.arrays import Flags, Ints, Objects, Rows, objects
from algorithms.publishing.clues import MOST, NEARLY_ALL, Clues, Facet, commonest, singly
from algorithms.publishing.subjects import named_kinds
from algorithms.publishing.wording import name_key

FEWEST = 3  # titles that can show a habit
_STUTTER = re.compile(r"(?<!\S)([^\W\d]+) \1(?!\S)")


def search_names(texts: Objects, samples: Rows, clues: Clues) -> Objects:
    """Per search, a name for the category that `samples` stands for."""
    words = clues.words
    names = objects(words.tidy(text, samples[row] if clues.titled else None) for row, text in enumerate(texts))
    if clues.titled:
        names = objects(_without_stutter(name, samples[row], clues) for row, name in enumerate(names))
        fixed = _are_values(names, samples, clues.attributes)
        short = np.array([len(name.split()) <= 2 for name in names], bool)
        rows = np.flatnonzero(short & ~fixed & (samples.sizes >= FEWEST))
        named = named_kinds(words.find_all(names[rows]), samples.take(rows), clues) >= 0
        for mend, chosen in ((_in_title_order, rows[named]), (_completed, rows[~named])):
            names[chosen] = mend(names[chosen], samples.take(chosen), clues)
    countable = named_kinds(singly(_last_words(names, clues)), samples, clues) >= 0
    countable &= ~_are_values(names, samples, [clues.brand] if clues.brand else [])
    names[countable] = [words.plural(name, attested=not clues.titled) for name in names[countable]]
    return names


def _without_stutter(name: str, sample: Ints, clues: Clues) -> str:
    """A name such as "Audio Audio Cables" loses a word, and "Duran Duran", which the titles have, does not."""
    stutter = _STUTTER.search(name)
    titles = clues.problem.catalog.titles
    if not stutter or any(stutter[0].lower() in titles[product].lower() for product in sample.tolist()):
        return name
    return name.replace(stutter[0], stutter[1])


def _are_values(names: Objects, samples: Rows, facets: list[Facet]) -> Flags:
    """Which names are the attribute value of most of their products, and so are right as they are."""
    found = np.zeros(len(names), bool)
    for facet in facets:
        values = facet.describing(samples)
        rows = np.flatnonzero((values >= 0) & ~found).tolist()
        found[rows] = [name_key(facet.name(int(values[row]))) == name_key(names[row]) for row in rows]
    return found


def _in_title_order(names: Objects, samples: Rows, clues: Clues) -> list[str]:
    """Pairs of words, turned round where the titles have them so: "systems phones" is "Phone Systems"."""
    words = clues.words
    in_titles, before, _ = _surroundings(words.find_all(names).firsts(), samples, clues, MOST)
    turned = in_titles & (before >= 0) & (before == _last_words(names, clues))
    return [
        words.tidy(f"{words.spellings[before[row]]} {name.split()[0]}") if turned[row] and " " in name else name
        for row, name in enumerate(names)
    ]


def _completed(names: Objects, samples: Rows, clues: Clues) -> list[str]:
    """Names that say no kind, with the word that goes with them in the titles, and the kind if there is just one."""
    words = clues.words
    in_titles, before, after = _surroundings(_last_words(names, clues), samples, clues, NEARLY_ALL)
    kinds = clues.kind.describing(samples, NEARLY_ALL)
    completed = []
    for row, name in enumerate(names):
        parts = name.split()
        if in_titles[row] and len(parts) == 1:
            if after[row] >= 0 and words.telling[after[row]]:
                parts.append(words.spellings[after[row]])
            elif before[row] >= 0 and words.telling[before[row]]:
                parts.insert(0, words.spellings[before[row]])
        if in_titles[row] and kinds[row] >= 0:
            said = words.find(" ".join(parts))
            parts += [word for word in clues.kind.name(kinds[row]).split() if not set(words.find(word)) <= set(said)]
        completed.append(words.tidy(" ".join(parts)))
    return completed


def _surroundings(wanted: Ints, samples: Rows, clues: Clues, share: float) -> tuple[Flags, Ints, Ints]:
    """Per sample, whether most titles have the wanted word, and the words beside it in this share of cases."""
    titles = clues.words.in_order.take(samples.values)
    title = titles.owners()
    sample = samples.owners()[title]
    found = (titles.values == wanted[sample]) & (titles.values >= 0)
    places = Rows(titles.offsets[samples.offsets], np.arange(len(title), dtype=np.int32)).keep(found)

    def beside(step: int) -> Ints:
        near = places.values + step
        same_title = np.append(title, -1)[near] == title[places.values]
        return commonest(places, np.where(same_title, titles.values.take(near, mode="clip"), np.int32(-1)), share)

    return places.sizes >= MOST * samples.sizes, beside(-1), beside(1)


def _last_words(names: Objects, clues: Clues) -> Ints:
    return clues.words.find_all(name.rpartition(" ")[2] for name in names).firsts()
