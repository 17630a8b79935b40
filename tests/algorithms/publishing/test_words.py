import numpy as np
import pytest

from algorithms.publishing import wording
from algorithms.publishing.words import Words, title_vectors


@pytest.mark.parametrize(
    ("title", "noun"),
    [
        ("Sony - Leather Case for iPad - Black", "Case"),
        ("Vero 1-Handle Shower Faucet in Chrome (Valve Not Included)", "Faucet"),
        ("Naples 36 in. W x 21 in D Vanity with Top, Espresso", "Vanity"),
        ("Acme&#xAE; - Laptop - 4GB Memory - 500GB Drive", "Laptop"),
        ("Oak Flooring (20 sq. ft. / case)", "Flooring"),
        ("Turtle Men Navy Blue Shirt", "Shirt"),
        ("Acme 25 cu. ft. Side by Side Refrigerator", "Refrigerator"),
        ("Acme - Stand - Cherry", "Stand"),
        ("Acme - Zephyr 4G LTE with 8GB Memory Cell Phone (Unlocked)", "Phone"),
        ("Acme - Defender for Most Phones", "Defender"),
        ("12 - 34", None),
    ],
)
def test_the_head_noun_says_what_a_product_is(title, noun):
    words = Words.of(["", title])
    assert [words.spellings[head] if head >= 0 else None for head in words.heads[0]] == [None, noun]


def test_a_unit_does_not_qualify_a_noun():
    words = Words.of(["Acme 3/4 HP Disposer", "Acme HP Printer"])
    assert words.heads[1].tolist() == [-1, *words.find("HP")]


@pytest.mark.parametrize("one", ["Battery", "Box", "Knife", "Hoodie", "Lens", "Glass Shelf", "T-Shirt", "DVD", "Tray"])
def test_a_plural_is_the_same_name_as_its_singular(one):
    assert wording.plural(one) != one
    assert wording.name_key(wording.plural(one)) == wording.name_key(one)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (" the  side by side", "The Side by Side"),
        ("tv mounts tv mounts", "TV Mounts"),
        ("robot vacuums robotics", "Robot Vacuums"),
        ("duran duran", "Duran Duran"),
        ("lcd dvds 6 ft", "LCD DVDs 6 Ft"),
        ("kitchen sinks", "Kitchen Sinks"),
        ("=1+1 <script>", "=1+1 <script>"),
    ],
)
def test_a_search_is_tidied_into_a_name(typed, shown):
    assert Words.of(["Kitchen Faucet", "TV"]).tidy(typed) == shown


def test_title_vectors_equal_plain_tf_idf():
    vectors = title_vectors(["Red Drill", "red saws", "Red saw!", ""]).toarray()
    red, drill, saw = np.log(5 / np.array([3, 1, 2]))
    rows = np.array([[red, drill, 0], [red, 0, saw], [red, 0, saw]])
    np.testing.assert_allclose(vectors, [*rows / np.linalg.norm(rows, axis=1, keepdims=True), [0, 0, 0]], rtol=1e-6)


def test_short_words_keep_their_capitals_unless_the_whole_catalog_shouts():
    assert Words.of(["LED Bulb"]).tidy("led bulb") == "LED Bulb"
    assert Words.of(["BABY FOOD", "DVD"]).tidy("BABY FOOD DVD") == "Baby Food DVD"
