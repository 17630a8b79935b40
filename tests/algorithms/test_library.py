import doctest
from pathlib import Path

import pytest

import algorithms
from algorithms import Attribute, BuildSettings, Catalog, Problem, Refused, Sets, Tree, build

MANUAL = Path(__file__).parents[2] / "docs" / "library.md"


def test_the_manuals_examples_run():
    failed, attempted = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 10) == (0, True)


def test_every_public_name_is_in_the_manual():
    assert [name for name in algorithms.__all__ if f"`{name}" not in MANUAL.read_text("utf-8")] == []


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: Catalog.of_ids(["a", "a"]), "same id"),
        (lambda: Catalog.of_ids(["a", "b"], attributes=[Attribute.of("brand", ["Nike"])]), "one entry per product"),
        (lambda: Catalog.of_ids(["a"], popularity=[-1]), "0 or more"),
        (lambda: Sets.from_ids({"hats": (["z"], 1)}, ["a"]), "no product 'z'"),
        (lambda: Sets.from_ids({"hats": (["a"], float("nan"))}, ["a"]), "0 or more"),
        (lambda: build(Problem(Catalog.of_ids(["a"])), BuildSettings(algorithm="ctcr"), start=Tree.flat(1)), "start"),
    ],
)
def test_mistakes_are_refused(mistake, words):
    with pytest.raises(Refused, match=words):
        mistake()
