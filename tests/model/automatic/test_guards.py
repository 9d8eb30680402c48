"""Each test holds one limit of the starting model that no real file at hand runs into."""

import numpy as np
import pytest

from linreg_lab.model.columns import dates, outliers
from tests.tables import experiment_of
from tests.towns import saved, town

RNG = np.random.default_rng(0)
T = town(300)


def start(table):
    return experiment_of(saved(table)).start


def test_a_tax_with_a_rate_for_each_district_leaks():
    tax = (T["price"] * RNG.choice([0.004, 0.009, 0.015, 0.022], 300)).round(2)
    assert str(start(T | {"tax": tax}).passed_over["tax"]) == "made from the target"


def test_homework_keeps_areas_that_recur_and_a_column_that_nearly_copies_another():
    size = RNG.choice([1215, 1532, 2417, 3111], 40)
    table = {"size": size, "other": size + RNG.integers(-40, 40, 40), "y": RNG.uniform(1, 9, 40)}
    found = start(table)
    assert (found.spec.features, found.reading.types) == (("size", "other"), {})


def test_round_areas_are_no_codes_and_long_numbers_are_identifiers():
    plots, parcels = RNG.choice([2500, 3000, 4500, 6000], 300), RNG.integers(10**11, 10**12, 300)
    found = start(T | {"plot": plots, "bbl": parcels, "price": T["price"] + 100 * plots})
    assert "plot" not in found.reading.types
    assert str(found.passed_over["bbl"]) == "an identifier"


def test_four_rows_may_count_up_by_chance():
    table = {"rooms": [1, 2, 3, 4], "area": [50, 40, 90, 85], "price": [10, 14, 31, 33]}
    assert start(table).spec.features == ("rooms", "area")


def test_a_lot_of_ten_thousand_among_a_few_sizes_is_no_placeholder():
    assert not start(T | {"lot": RNG.choice([300, 500, 1_000, 10_000], 300)}).suspects.placeholders


def test_a_year_that_is_half_again_too_large_is_a_slip():
    found = outliers.is_slip(np.array([2_030.0, 3_999]), 1_900, 2_020, ())
    assert found.tolist() == [False, True]


@pytest.mark.parametrize(("span", "found"), [(3, "date"), (120, None)])
def test_dates_over_a_century_are_no_dates_of_sale(span, found):
    assert dates.sale_date_among({"date": span}) == found
