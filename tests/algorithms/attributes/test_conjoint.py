import numpy as np
import pytest

from algorithms.attributes.conjoint import fit_part_worths
from algorithms.errors import Refused
from tests.algorithms.attributes.catalogs import catalog_of, columns_of


def fit(rating, **columns):
    return fit_part_worths(catalog_of(**columns), np.array(rating, float))


def test_the_tire_ratings_give_the_papers_part_worths():
    tires = fit(**columns_of("tire-ratings.csv"))
    assert tires.part_worths == {
        "brand": {"Sears": 2.3667, "Goodyear": 3.2833, "Goodrich": 0},
        "mileage": {"30000": 0, "40000": 2.6667, "50000": 3.5333},
        "price": {"50": 1.7167, "60": 1.4833, "70": 0},
        "sidewall": {"White": 1.225, "Black": 0},
    }
    assert (tires.intercept, tires.r_squared) == pytest.approx((-0.1833, 0.9705), abs=5e-5)


def test_profiles_may_have_several_values_or_none():
    fitted = fit([1, 3, 4, 6], extras=[None, "Hood", "Pocket", ["Hood", "Pocket"]])
    assert fitted.part_worths == {"extras": {"Hood": 2, "Pocket": 3}}


def test_a_fit_with_no_rating_to_spare_states_no_error():
    assert fit([1, 2], colour=["Red", "Blue"]).typical_error is None


@pytest.mark.parametrize(
    ("rating", "columns", "reason"),
    [
        ([1, 2, 3, 4], {"brand": list("AABB"), "price": list("CCDD"), "fit": list("EFEF")}, "“Brand” and “Price”:"),
        ([1, 2], {"brand": list("AB"), "fit": list("EF")}, "at least 3"),
        ([2, 2, 2], {"brand": list("AAB")}, "Every rating is the same"),
        ([1, 2], {"brand": list("AA")}, "do not differ"),
    ],
)
def test_ratings_that_cannot_determine_part_worths_are_refused_with_the_reason(rating, columns, reason):
    with pytest.raises(Refused, match=reason):
        fit(rating, **columns)
