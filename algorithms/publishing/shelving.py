"""Which aisle each product belongs in. The lexicon says what a noun can mean, and the catalog says what it means here.

Products whose noun has one sense teach the words and makers of each aisle. Those then decide between the senses of
"Mixer", and place the nouns that the lexicon lacks.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from algorithms.arrays import Flags, Floats, Ints, Longs, Rows
from algorithms.publishing import wording
from algorithms.publishing.lexicon import Term, lexicon
from algorithms.publishing.words import Words, profiles

STOCKED = 0.005  # the share of the range that must surely be of a department, for the shop to have it
ENOUGH = 0.17  # of a lot's votes, to enter an aisle that its noun does not lead to
HEAD_START = 0.4  # for the aisles that it does lead to


def aisles_of(words: Words, makers: Ints) -> Ints:
    """Per text, its aisle in the lexicon, or -1. One maker's products of one kind are a lot, and stay together."""
    kind_of_text, terms = _kinds(words)
    senses = Rows.from_lists([lexicon().senses.get(term, []) for term in terms]).matrix(len(lexicon().aisles)).toarray()
    sure = (senses.sum(axis=1) == 1) & [" ".join(term) not in wording.GENERIC_NOUNS for term in terms]
    lots, lot_of_text = np.unique(kind_of_text.astype(np.int64) << 32 | (makers + 1), return_inverse=True)
    kinds, weights = lots >> 32, np.sqrt(np.bincount(lot_of_text))
    aisles = np.where(sure, senses.argmax(axis=1), -1)[kinds]
    stocked = _stocked(aisles, weights)
    aisles[~stocked[aisles]] = -1
    unsure = np.flatnonzero(aisles < 0)

    pooling = _sums(lot_of_text, len(lots), np.ones(len(makers)))
    vectors = profiles([pooling @ each for each in words.evidence(np.arange(len(makers)), makers)])
    of_kind = _sums(kinds[unsure], len(senses), (weights / np.bincount(kinds, weights)[kinds])[unsure])
    asking, head_start = vectors[unsure] ** 2, (HEAD_START * senses * stocked).astype(np.float32)
    for _ in range(2):  # the second time, the lots that were placed the first time teach too
        votes = _votes(asking, _sums(aisles, len(stocked), weights) @ vectors) / 2
        votes += (of_kind @ votes + head_start)[kinds[unsure]]  # half its own, and half its kind's
        aisles[unsure] = np.where(votes.max(axis=1) > ENOUGH, votes.argmax(axis=1), -1)
    return aisles[lot_of_text].astype(np.int32)


def _stocked(aisles: Longs, weights: Floats) -> Flags:
    """Per aisle of the lexicon, whether enough of the lots are in its department."""
    department_of = lexicon().department_of
    stock = np.bincount(department_of[aisles], weights * (aisles >= 0), len(lexicon().departments))
    return (stock > STOCKED * weights.sum())[department_of]


def _votes(asking: sparse.csr_array, uses: sparse.csr_array) -> NDArray[np.float32]:
    """Lots by aisles. A lot's words and maker share one vote, which each divides as the aisles' `uses` of it divide.

    An aisle also gains from the votes for the rest of its department.
    """
    department_of = lexicon().department_of
    shares = (uses.T * (1 / (uses.sum(axis=0) + 0.3))[:, None]).astype(np.float32)  # a rare word proves less
    reach = ((department_of[:, None] == department_of) + np.eye(len(department_of))).astype(np.float32) / 2
    return (asking @ shares).toarray() @ reach


def _sums(groups: Ints | Longs, count: int, weights: Floats) -> sparse.csr_array:
    """The matrix that adds up weighted rows by group. Rows of group -1 are left out."""
    held = np.flatnonzero(groups >= 0)
    return sparse.csr_array((weights[held].astype(np.float32), (groups[held], held)), (count, len(groups)))


def _kinds(words: Words) -> tuple[Ints, list[Term]]:
    """Per text, its position among the terms: its noun, with the word before it where that changes the sense."""
    heads, before = words.heads
    phrases, phrase_of_text = np.unique((heads.astype(np.int64) + 1) << 32 | (before + 1), return_inverse=True)
    stems, known = ["", *words.numbers], lexicon().senses
    numbers: dict[Term, int] = {}
    kinds = []
    for phrase in phrases.tolist():
        head, modifier = (stems[word] for word in divmod(phrase, 1 << 32))
        term = (modifier, head) if (modifier, head) in known else (modifier if head in wording.VAGUE_NOUNS else head,)
        kinds.append(numbers.setdefault(term, len(numbers)))
    return np.array(kinds, np.int32)[phrase_of_text], list(numbers)
