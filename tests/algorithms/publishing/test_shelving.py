import numpy as np

from algorithms.catalog import Catalog
from algorithms.problem import Problem
from algorithms.publishing.clues import Clues
from algorithms.publishing.finish import finish
from algorithms.publishing.lexicon import lexicon
from algorithms.settings import BuildSettings
from algorithms.tree import ROOT, Tree

KITCHEN = [f"Acme Countertop {kind}" for kind in ("Blender", "Toaster", "Juicer")]
STUDIO = [f"Borel Studio {kind}" for kind in ("Microphone", "Preamp", "Synthesizer")]


def problem_of(titles):
    return Problem(Catalog.of_ids([str(number) for number in range(len(titles))], titles))


def departments_of(asked, stock):
    facet = Clues(problem_of([*asked, *stock])).shelves[0]
    return [facet.name(value) if value >= 0 else None for value in facet.of_product[: len(asked)].tolist()]


def top_level(titles):
    tree = finish(Tree.flat(len(titles)), problem_of(titles), BuildSettings().resolved(has_searches=True))
    return {tree.labels.names[node]: set(np.array(titles)[tree.products(node)]) for node in tree.children[ROOT]}


def test_the_lexicon_has_terms_of_one_or_two_words_and_no_name_twice():
    known = lexicon()
    assert {len(term) for term in known.senses} == {1, 2}
    assert len(known.aisles) == len(known.department_of)
    assert not set(known.aisles) & set(known.departments)


def test_the_catalog_chooses_among_the_senses_of_a_noun():
    found = departments_of(["Acme Countertop Mixer", "Borel Studio Mixer"], (KITCHEN + STUDIO) * 5)
    assert found == ["Appliances", "Musical Instruments"]


def test_an_unknown_noun_follows_its_maker_and_words_or_goes_nowhere():
    assert departments_of(["Borel Studio Vocoder", "Corin Gizmo"], KITCHEN + STUDIO) == ["Musical Instruments", None]


def test_a_stray_word_does_not_open_a_department():
    stock = [f"Maker{number} {title}" for number in range(60) for title in KITCHEN + STUDIO]
    assert departments_of(["Corin Cookie"], stock) == [None]


def test_many_kinds_are_gathered_by_meaning_though_they_share_a_maker_and_no_other_word():
    departments = {
        "Tools": ["Drill", "Sander", "Chisel", "Wrench", "Hacksaw"],
        "Clothing": ["Shirt", "Skirt", "Sweater", "Dress", "Parka"],
        "Furniture": ["Sofa", "Desk", "Wardrobe", "Stool", "Bookcase"],
    }
    expected = {name: {f"Acme {kind}" for kind in kinds} for name, kinds in departments.items()}
    assert top_level(sorted(set().union(*expected.values())) * 6) == expected


def test_a_specialist_starts_at_the_aisles():
    kinds = "Drill Sander Planer Lathe Jigsaw Hammer Chisel Wrench Mallet Vise Caliper Multimeter Level"
    assert set(top_level([f"Acme {kind}" for kind in kinds.split()] * 6)) == {
        "Power Tools",
        "Hand Tools",
        "Measuring Tools",
    }


def test_a_catalog_in_another_language_is_not_shelved():
    assert Clues(problem_of(["Acme Bohrmaschine", "Borel Kühlschrank", "Corin Stuhl", "Acme Toaster"])).shelves == []


def test_a_department_of_one_kind_is_named_for_that_kind():
    kinds = "Drill Sander Planer Lathe Jigsaw Hammer Shirt Skirt Sweater Dress Parka Jacket Toaster"
    assert set(top_level([f"{kind} by Acme" for kind in kinds.split()] * 6)) == {"Tools", "Clothing", "Toasters"}
