from dataclasses import replace

import numpy as np
import pytest
import tantivy

from algorithms.arrays import Rows
from algorithms.catalog import Attribute, Catalog
from algorithms.demand.matching import LANGUAGES, WordIndex
from algorithms.tree import Labels, Tree


def catalog_of(*titles, **attributes):
    columns = tuple(
        Attribute(name, values, Rows.from_lists([[n] for n in range(len(values))]))
        for name, values in attributes.items()
    )
    return replace(Catalog.of_ids([f"P{n}" for n in range(len(titles))]), titles=titles, attributes=columns)


def matched(catalog, text, synonyms=(), **options):
    return WordIndex.of(catalog, **options).match([text], synonyms)[0].tolist()


def test_a_search_matches_the_products_that_have_all_its_words_in_any_form():
    catalog = catalog_of("Men's Running Shoes", "Womens running shoe", "Running shorts, mens", "Café-table")
    assert matched(catalog, "run SHOE") == [0, 1]
    assert matched(catalog, "men’s running") == [0, 2]
    assert matched(catalog, "cafe tables") == matched(catalog, "cafe\u0301") == [3]
    assert matched(catalog, "running hats") == []


def test_the_language_decides_which_forms_match():
    catalog = catalog_of("Chevaux en bois", "Häuser")
    assert matched(catalog, "cheval", language="french") == [0]
    assert matched(catalog, "haus", language="german") == [1]
    assert matched(catalog, "cheval", language="none") == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_offered_language_works(language):
    assert matched(catalog_of("lamp", "sofa"), "Sofa", language=language) == [1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("5.11", [0]), ("+511", [1]), ("#sale", [1]), ("boots -sale", [1]), ("boots OR hat", []), ("title:boots", []),
     ('"boots', [0, 1]), ("boo*", []), ("***", []), ("", [])],
)  # fmt: skip
def test_text_is_never_query_syntax(text, expected):
    assert matched(catalog_of("5.11 boots", "511 boots sale", "hat"), text) == expected


def test_synonyms_match_each_other_also_as_phrases():
    catalog = catalog_of("Red T-shirt", "Red tee", "Red shirt", "Blue tee")
    synonyms = [["t shirt", "tees"]]
    assert matched(catalog, "red tee", synonyms) == matched(catalog, "t-shirts red", synonyms) == [0, 1]
    assert matched(catalog, "red shirt", synonyms) == [2]


def test_a_letter_and_a_hyphen_make_a_word_of_their_own():
    catalog = catalog_of("Men's T-shirt", "Tshirt", "T Shirt", "Men's Shirt", "Vitamin C serum")
    assert matched(catalog, "t-shirts") == matched(catalog, "t shirt") == [0, 1, 2]
    assert matched(catalog, "men's shirts") == [3]
    assert matched(catalog, "vitamin c serum") == [4]


def test_short_attribute_values_match_but_prose_flags_and_numbers_do_not():
    catalog = catalog_of("Kettle", "Mug", brand=["Acme", "Bolt"], note=["Yes", "Goes well with any of our kettles"])
    price = Attribute("price", ["20", "30"], Rows.from_lists([[0], [1]]), np.array([20.0, 30.0]))
    catalog = replace(catalog, attributes=(*catalog.attributes, price))
    assert matched(catalog, "acme kettle") == matched(catalog, "kettle") == [0]
    assert matched(catalog, "yes") == matched(catalog, "20") == matched(catalog, "acme", titles_only=True) == []


def test_a_category_name_describes_all_beneath_it_unless_it_lists_several_things():
    catalog = catalog_of("Zen 13", "Slate 8", "Brew 2", department=["Computers & Tablets", "", "Appliances"])
    names = Labels.named(["All products", "Computers & Tablets", "Laptops", "Tablets", "Appliances", "Kettles"])
    tree = Tree.assemble([-1, 0, 1, 1, 0, 4], Rows.from_lists([[], [], [0], [1], [], [2]]), 3, names)
    found = WordIndex.of(catalog, tree).match(["tablet", "zen laptop", "appliance", "products"])
    assert [products.tolist() for products in found] == [[1], [0], [2], []]


def test_a_catalog_without_titles_matches_nothing():
    assert matched(Catalog.of_ids(["a", "b"]), "a") == []


def test_results_equal_those_of_a_tantivy_index():
    rng = np.random.default_rng(0)
    words = ["red", "Reds", "shoe", "shoes", "running", "run", "4k", "usb-c", "USB", "oak/ash", "oak"]
    titles = [" ".join(rng.choice(words, 4)) for _ in range(200)]
    texts = [" ".join(rng.choice(words, rng.integers(1, 4))) for _ in range(100)]
    fields = tantivy.SchemaBuilder().add_text_field("title", tokenizer_name="en_stem")
    index = tantivy.Index(fields.add_integer_field("product", stored=True).build())
    with index.writer(num_threads=1) as writer:
        for product, title in enumerate(titles):
            writer.add_document(tantivy.Document(title=title, product=product))
    index.reload()
    searcher = index.searcher()
    for text, found in zip(texts, WordIndex.of(catalog_of(*titles)).match(texts), strict=True):
        query = index.parse_query(text.replace("-", " ").replace("/", " "), ["title"], conjunction_by_default=True)
        hits = searcher.search(query, len(titles)).hits
        assert found.tolist() == sorted(searcher.doc(address)["product"][0] for _, address in hits)


def test_rare_and_common_words_intersect_like_sets():
    shares = {"oak": 0.5, "red": 0.1, "lamp": 0.02, "desk": 0.02}
    rng = np.random.default_rng(0)
    titles = [" ".join(word for word, share in shares.items() if rng.random() < share) for _ in range(5000)]
    searches = [f"{first} {second}" for first in shares for second in (*shares, "unknown")]
    found = WordIndex.of(Catalog.of_ids(list(map(str, range(5000))), titles)).match(searches)
    for search, products in zip(searches, found, strict=True):
        assert products.tolist() == [n for n, title in enumerate(titles) if set(search.split()) <= set(title.split())]
