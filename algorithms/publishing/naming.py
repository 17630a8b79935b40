"""Names for the categories that have none."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from algorithms.arrays import Flags, Ints, Rows
from algorithms.demand.candidates import candidate_name
from algorithms.demand.coverage import Coverage
from algorithms.demand.sets import Source
from algorithms.publishing import wording
from algorithms.publishing.clues import Clues, Facet, samples_of
from algorithms.publishing.search_names import search_names
from algorithms.tree import ROOT, ROOT_NAME, Tree


def name_covers(tree: Tree, clues: Clues, coverage: Coverage) -> Tree:
    """Searches come before other candidates, and of equally heavy ones the best match wins."""
    sets, names = clues.problem.sets, tree.labels.names.copy()
    names[ROOT] = names[ROOT] or ROOT_NAME
    covered = np.flatnonzero(coverage.covered & (names[coverage.category] == ""))
    order = np.lexsort((-coverage.similarity[covered], -sets.weights[covered], sets.sources[covered] != Source.SEARCH))
    categories, first = np.unique(coverage.category[covered[order]], return_index=True)
    best = covered[order[first]]
    searched = sets.sources[best] == Source.SEARCH
    names[categories[~searched]] = [candidate_name(sets.texts[each], sets.sources[each]) for each in best[~searched]]
    if searched.any():
        samples = samples_of(tree).take(categories[searched])
        names[categories[searched]] = search_names(sets.texts[best[searched]], samples, clues)
    return tree.relabelled(names=names)


def name_the_rest(tree: Tree, clues: Clues, given: Flags) -> Tree:
    """Fill in the empty names, and make all but the `given` ones unique among their siblings."""
    names = tree.labels.names.tolist()
    keys = [wording.name_key(name) for name in names]
    parent = tree.parent.tolist()
    taken = {(parent[node], keys[node]) for node in np.flatnonzero(given).tolist()}
    describer = _Describer(tree, clues)
    for node in np.flatnonzero(~given & (tree.parent >= 0)).tolist():
        if not names[node] or (parent[node], keys[node]) in taken or keys[node] == keys[parent[node]]:
            for name in describer.names(node, names[node], names[parent[node]]):
                names[node], keys[node] = name, wording.name_key(name)
                if (parent[node], keys[node]) not in taken and keys[node] != keys[parent[node]]:
                    break
        taken.add((parent[node], keys[node]))
    return tree.relabelled(names=np.array(names, object))


class _Describer:
    """Says what sets a category's products apart from its parent's."""

    def __init__(self, tree: Tree, clues: Clues) -> None:
        self.tree, self.clues = tree, clues
        self.samples = samples_of(tree)
        self.described: dict[Facet, Ints] = {}

    def names(self, node: int, name: str, parent_name: str) -> Iterator[str]:
        """Ever less natural names, without end. A category that has a name keeps it as part of each."""
        if name and wording.name_key(name) == wording.name_key(parent_name):
            yield f"Popular {name}"
        for description in self._descriptions(node):
            if not name:
                name = description
                yield name
            elif wording.name_key(description).rpartition(" ")[2] not in wording.name_key(name):
                yield f"{name} ({description})"
        name = name or wording.more(parent_name)
        yield name
        yield from (f"{name} ({number})" for number in count(2))

    def _descriptions(self, node: int) -> Iterator[str]:
        clues, parent = self.clues, self.tree.parent[node]
        searches = [] if clues.titled else [clues.search]
        for facet in (*reversed(clues.levels), *searches, clues.phrase, clues.kind, *clues.attributes):
            if facet not in self.described:
                self.described[facet] = facet.describing(self.samples)
            value = self.described[facet][node]
            if value >= 0 and value != self.described[facet][parent]:
                yield facet.name(value)
        facet = clues.levels[-1] if clues.levels else clues.kind
        values, counts = np.unique(facet.of_product[self.samples[node]], return_counts=True)
        common = [value for value in values[np.argsort(-counts, kind="stable")].tolist() if value >= 0]
        if len(common) > 1:
            yield wording.listed([facet.name(value) for value in common])
        yield from self._distinctive_words(self.samples.take([node, parent]))

    def _distinctive_words(self, samples: Rows) -> Iterator[str]:
        words = self.clues.words
        terms = self.clues.terms(samples.values)
        inside = np.arange(len(samples.values)) < samples.sizes[0]
        shares = np.where(inside, 1 / max(samples.sizes[0], 1), -1 / max(samples.sizes[1], 1))
        used, columns = np.unique(terms.indices, return_inverse=True)
        lead = np.bincount(columns, np.repeat(shares, np.diff(terms.indptr)), len(used))
        for column in np.argsort(-lead, kind="stable")[:8].tolist():
            if lead[column] > 1e-9 and used[column] < len(words) and words.spellings[used[column]][0].isalpha():
                yield words.tidy(words.spellings[used[column]])
