import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms import texts as module
from algorithms.texts import Texts

text = st.text(st.sampled_from("aAsßİé\n\0 😀\ud800"), max_size=4)
lists = st.lists(text, max_size=40)


@settings(deadline=None, derandomize=True)
@given(lists, st.slices(40))
def test_texts_read_like_the_list_that_they_were_made_of(plain, part):
    texts = Texts.of(plain)
    assert list(texts) == [texts[row] for row in range(-len(plain), 0)] == plain
    assert texts[part] == plain[part]


@settings(deadline=None, derandomize=True)
@given(lists, lists)
def test_positions_are_those_of_a_dictionary(plain, others):
    known = {entry: row for row, entry in enumerate(plain)}
    assert Texts.of(plain).positions(others + plain).tolist() == [known.get(entry, -1) for entry in others + plain]


@settings(deadline=None, derandomize=True)
@given(lists, text.filter(lambda word: word.split() == [word]))
def test_a_word_is_found_in_any_case(plain, word):
    assert Texts.of(plain).containing(word).tolist() == [word.casefold() in entry.casefold() for entry in plain]


def test_nothing_is_lost_between_blocks(monkeypatch):
    monkeypatch.setattr(module, "_BLOCK", 2)
    plain = ["Straße", "", "b", "STRASSE", "c"]
    assert list(Texts.of(plain)) == plain
    assert Texts.of(plain).containing("ss").tolist() == [True, False, False, True, False]


@settings(deadline=None, derandomize=True)
@given(lists, st.randoms())
def test_taking_rows_equals_indexing(plain, random):
    rows = random.choices(range(len(plain)), k=len(plain))
    assert list(Texts.of(plain).take(np.array(rows, np.int32))) == [plain[row] for row in rows]


def test_splitting_equals_that_of_strings(monkeypatch):
    monkeypatch.setattr(module, "_BLOCK", 2)  # so that the hash table has to grow
    lines = ["", "red  drill ", "\tdrill\N{NO-BREAK SPACE}café\nred", " ", "dri ll £5 voilà\N{NO-BREAK SPACE}"]
    for texts in (lines, lines[:1], [], [f"a {number % 300} {number % 7}" for number in range(1000)]):
        distinct, tokens = Texts.of(texts).split()
        assert [[distinct[token] for token in row] for row in tokens] == [text.split() for text in texts]
        assert len(set(distinct)) == len(distinct)
